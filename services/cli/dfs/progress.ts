import type { Clock } from '../../../shared/host/host.ts';
import { formatSize } from '../../../shared/util/sizes.ts';
import type { Content } from './content.ts';
import type { Item } from './item.ts';
import type { Output } from './output.ts';
import type { Shell } from './shell.ts';

/** Also the time before the first drawing, so that a quick copy shows none. */
const REDRAW_MS = 150;
const BAR_CELLS = 24;

/** A bar on standard error, if that is a terminal. */
export class Progress {
  readonly #output: Output;
  readonly #clock: Clock;
  readonly #startedAtMs: number;
  #drawnAtMs: number;
  #totalBytes = 0;
  #doneBytes = 0;

  constructor({ output, environment }: Shell) {
    this.#output = output;
    this.#clock = environment.host.clock;
    this.#startedAtMs = this.#clock.monotonicMs();
    this.#drawnAtMs = this.#startedAtMs;
  }

  async expect(sources: readonly Item[]): Promise<void> {
    if (!this.#output.isTerminal) return;
    for (const { fs, path, status } of sources) {
      // The copy itself reports a tree that cannot be read.
      const size = status?.isDirectory ? await fs.contentSummary(path).catch(() => undefined) : status;
      this.#totalBytes += size?.sizeBytes ?? 0;
    }
  }

  async *counting(content: Content): Content {
    for await (const piece of content) {
      yield piece;
      this.#doneBytes += piece.length;
      if (this.#output.isTerminal) this.#draw();
    }
  }

  #draw(): void {
    const nowMs = this.#clock.monotonicMs();
    if (nowMs - this.#drawnAtMs < REDRAW_MS) return;
    this.#drawnAtMs = nowMs;
    const done = `${formatSize(this.#doneBytes)}B`;
    const rate = `${formatSize(Math.round((1000 * this.#doneBytes) / (nowMs - this.#startedAtMs)))}B/s`;
    // Standard input has no total.
    const amount =
      this.#totalBytes === 0
        ? done
        : `${bar(this.#doneBytes / this.#totalBytes)}  ${done} of ${formatSize(this.#totalBytes)}B`;
    this.#output.showStatus(`${amount}  ${rate}`);
  }
}

function bar(fraction: number): string {
  const share = Math.min(fraction, 1);
  const cells = '#'.repeat(Math.floor(share * BAR_CELLS)).padEnd(BAR_CELLS, '.');
  return `[${cells}] ${`${Math.floor(share * 100)}`.padStart(3)}%`;
}
