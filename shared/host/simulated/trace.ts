import { totalLength } from '../../util/buffers.ts';
import { digest } from '../../util/digest.ts';
import type { Clock, Logger, LogMethod } from '../host.ts';

const LINES_PER_DIGEST = 1024;
const NUMBERS_PER_DIGEST = 8192;

/** A machine, as the trace knows it. */
export type Party = Readonly<{ hostname: string; number: number }>;

/** All that happens in a simulation, folded into a hash. Two runs of one seed must agree on it. */
export class Trace {
  #folded: Buffer = Buffer.alloc(0);
  #lines: string[] = [];
  #numbers: number[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly onLine?: (line: string) => void,
    private readonly onWarning?: (line: string) => void,
  ) {}

  record(source: string, text: string): void {
    const line = this.#lineOf(source, text);
    this.onLine?.(line);
    if (this.#lines.push(line) >= LINES_PER_DIGEST) this.#fold();
  }

  /** Most of a trace is these, so they are hashed as numbers, and put into words only for a reader. */
  recordDelivery(from: Party, to: Party, chunks: readonly Buffer[]): void {
    this.onLine?.(this.#lineOf(from.hostname, `> ${to.hostname} ${chunks.map(({ length }) => length)}`));
    const count = this.#numbers.push(this.clock.monotonicMs(), from.number, to.number, totalLength(chunks));
    if (count >= NUMBERS_PER_DIGEST) this.#fold();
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

  #lineOf(source: string, text: string): string {
    return `${this.clock.monotonicMs().toFixed(3)} ${source} ${text}`;
  }

  #fold(): void {
    this.#folded = this.#digest();
    this.#lines = [];
    this.#numbers = [];
  }

  #digest(): Buffer {
    const numbers = new Uint8Array(Float64Array.from(this.#numbers).buffer);
    return digest('sha256', this.#folded, this.#lines.join('\n'), numbers);
  }
}

/** A stack names local paths, which differ from one machine to the next. */
function withoutStacks(_key: string, value: unknown): unknown {
  return value instanceof Error || typeof value === 'bigint' ? String(value) : value;
}
