import { Heap } from 'heap-js';
import type { Cores } from './cores.ts';

/**
 * The partitions of one stage that wait for a core, indexed by where they would like to run. Lowest first.
 * A place is a host, or the id of an executor.
 */
export class TaskQueue {
  readonly #waiting = new Set<number>();
  /** Indexed only when a task is first taken, since earlier stages may yet store their input somewhere. */
  readonly #arrivals: number[] = [];
  // A partition stands in several lines. The entries that it leaves behind are skipped when they come up.
  readonly #all = new Heap<number>();
  readonly #byPlace = new Map<string, Heap<number>>();
  /** Those with no executor near their data, which gain nothing by waiting. */
  readonly #homeless = new Heap<number>();

  constructor(
    private readonly preferredPlaces: (partition: number) => readonly string[],
    private readonly cores: Cores,
  ) {}

  get size(): number {
    return this.#waiting.size;
  }

  add(partition: number): void {
    this.#waiting.add(partition);
    this.#arrivals.push(partition);
  }

  executorLeft(place: string): void {
    for (const partition of this.#byPlace.get(place)?.toArray() ?? []) this.#arrivals.push(partition);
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
    for (const partition of this.#arrivals.splice(0)) {
      this.#all.push(partition);
      const places = this.preferredPlaces(partition);
      for (const place of places) {
        const line = this.#byPlace.get(place) ?? new Heap<number>();
        this.#byPlace.set(place, line);
        line.push(partition);
      }
      if (!places.some((place) => this.cores.hasExecutorAt(place))) this.#homeless.push(partition);
    }
  }

  #take(line: Heap<number> | undefined): number | undefined {
    for (;;) {
      const partition = line?.pop();
      if (partition === undefined || this.#waiting.delete(partition)) return partition;
    }
  }
}
