import { digest } from '../../util/digest.ts';
import type { Clock, Logger, LogMethod } from '../host.ts';

const LINES_PER_DIGEST = 1024;

/** All that happens in a simulation, folded into a hash. Two runs of one seed must agree on it. */
export class Trace {
  #folded: Buffer = Buffer.alloc(0);
  #lines: string[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly onLine?: (line: string) => void,
    private readonly onWarning?: (line: string) => void,
  ) {}

  record(source: string, text: string): void {
    const line = `${this.clock.monotonicMs().toFixed(3)} ${source} ${text}`;
    this.onLine?.(line);
    if (this.#lines.push(line) < LINES_PER_DIGEST) return;
    this.#folded = this.#digest();
    this.#lines = [];
  }

  hash(): string {
    return this.#digest().toString('hex').slice(0, 16);
  }

  loggerFor(source: string): Logger {
    const at =
      (level: keyof Logger): LogMethod =>
      (fields, message) => {
        const text = `${level} ${message} ${JSON.stringify(fields, withoutStacks)}`;
        this.record(source, text);
        if (level === 'warn' || level === 'error') this.onWarning?.(`${source} ${text}`);
      };
    return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
  }

  #digest(): Buffer {
    return digest('sha256', this.#folded, this.#lines.join('\n'));
  }
}

/** A stack names local paths, which differ from one machine to the next. */
function withoutStacks(_key: string, value: unknown): unknown {
  return value instanceof Error || typeof value === 'bigint' ? String(value) : value;
}
