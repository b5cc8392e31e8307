import { Heap } from 'heap-js';
import type { Cores } from './cores.ts';

/**
 * The shares of one stage that wait for a core, indexed by where they would like to run. Lowest first.
 * A place is a host, or the id of an executor.
 */
export class TaskQueue {
  readonly #waiting = new Set<number>();
  /** Indexed only when a task is next taken, by where their input is stored by then. */
  readonly #arrivals: number[] = [];
  // A share stands in several lines. The entries that it leaves behind are skipped when they come up.
  readonly #all = new Heap<number>();
  readonly #byPlace = new Map<string, Heap<number>>();
  /** Those with no executor near their data, which gain nothing by waiting. */
  readonly #homeless = new Heap<number>();

  constructor(
    private readonly preferredPlaces: (index: number) => readonly string[],
    private readonly cores: Cores,
  ) {}

  get size(): number {
    return this.#waiting.size;
  }

  add(index: number): void {
    this.#waiting.add(index);
    this.#arrivals.push(index);
  }

  executorLeft(place: string): void {
    for (const index of this.#byPlace.get(place)?.toArray() ?? []) this.#arrivals.push(index);
    this.#byPlace.delete(place);
  }

  takeLocal(place: string): number | undefined {
    this.#indexArrivals();
    return this.#take(this.#byPlace.get(place));
  }

  takeHomeless(): number | undefined {
    this.#indexArrivals();
    return this.#take(this.#homeless);
  }

  takeAny(): number | undefined {
    this.#indexArrivals();
    return this.#take(this.#all);
  }

  #indexArrivals(): void {
    for (const index of this.#arrivals.splice(0)) {
      this.#all.push(index);
      const places = this.preferredPlaces(index);
      for (const place of places) this.#byPlace.getOrInsertComputed(place, () => new Heap()).push(index);
      if (!places.some((place) => this.cores.hasExecutorAt(place))) this.#homeless.push(index);
    }
  }

  #take(line: Heap<number> | undefined): number | undefined {
    for (;;) {
      const index = line?.pop();
      if (index === undefined || this.#waiting.delete(index)) return index;
    }
  }
}
