import { Heap } from 'heap-js';
import type { Cores } from './cores.ts';

/** The partitions of one stage that wait for a core, indexed by where they would like to run. Lowest first. */
export class TaskQueue {
  readonly #waiting = new Set<number>();
  // A partition stands in several lines. The entries that it leaves behind are skipped when they come up.
  readonly #all = new Heap<number>();
  readonly #byHost = new Map<string, Heap<number>>();
  /** Those with no executor near their data, which gain nothing by waiting. */
  readonly #homeless = new Heap<number>();

  constructor(
    private readonly preferredHosts: (partition: number) => readonly string[],
    private readonly cores: Cores,
  ) {}

  get size(): number {
    return this.#waiting.size;
  }

  add(partition: number): void {
    this.#waiting.add(partition);
    this.#all.push(partition);
    for (const host of this.preferredHosts(partition)) {
      const line = this.#byHost.get(host) ?? new Heap<number>();
      this.#byHost.set(host, line);
      line.push(partition);
    }
    this.#noteIfHomeless(partition);
  }

  executorLeft(host: string): void {
    for (const partition of this.#byHost.get(host)?.toArray() ?? []) this.#noteIfHomeless(partition);
  }

  takeLocal(host: string): number | undefined {
    return this.#take(this.#byHost.get(host));
  }

  takeHomeless(): number | undefined {
    return this.#take(this.#homeless);
  }

  takeAny(): number | undefined {
    return this.#take(this.#all);
  }

  #noteIfHomeless(partition: number): void {
    const hosts = this.preferredHosts(partition);
    if (!hosts.some((host) => this.cores.hasExecutorOn(host))) this.#homeless.push(partition);
  }

  #take(line: Heap<number> | undefined): number | undefined {
    for (;;) {
      const partition = line?.pop();
      if (partition === undefined || this.#waiting.delete(partition)) return partition;
    }
  }
}
