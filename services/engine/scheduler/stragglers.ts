import { Heap } from 'heap-js';
import type { Speculation } from './types.ts';

/** Says how long a task of one stage may take, by the median of those that have succeeded. */
export class Stragglers {
  readonly #quicker = new Heap<number>(Heap.maxComparator);
  /** The other half, which starts with the median. */
  readonly #slower = new Heap<number>();

  noteSuccess(durationMs: number): void {
    this.#slower.push(this.#quicker.pushpop(durationMs));
    if (this.#slower.size() > this.#quicker.size() + 1) this.#quicker.push(this.#slower.pop() ?? 0);
  }

  /** Undefined until enough of the stage's tasks have succeeded to tell. */
  patienceMs(taskCount: number, { quantile, multiplier, minRuntimeMs }: Speculation): number | undefined {
    const successes = this.#quicker.size() + this.#slower.size();
    if (successes < Math.max(Math.floor(quantile * taskCount), 1)) return undefined;
    return Math.max(multiplier * (this.#slower.peek() ?? 0), minRuntimeMs);
  }
}
