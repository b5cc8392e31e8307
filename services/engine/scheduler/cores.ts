import type { Executor, Task } from './types.ts';

/** The tasks that a core was given and has not ended yet. */
type Hand = Set<Task>;

/** The live executors, and what their cores are busy with. */
export class Cores {
  readonly #hands = new Map<Executor, Set<Hand>>();
  readonly #executorsByPlace = new Map<string, number>();
  readonly #available = new Set<Executor>();
  #count = 0;

  /** Busy or not. */
  get count(): number {
    return this.#count;
  }

  /** Executors with a free core. One that takes a hand goes to the back, so a loop deals tasks out in turn. */
  get available(): Iterable<Executor> {
    return this.#available;
  }

  get executors(): Iterable<Executor> {
    return this.#hands.keys();
  }

  /** A place is a host, or the id of an executor. */
  hasExecutorAt(place: string): boolean {
    return (this.#executorsByPlace.get(place) ?? 0) > 0;
  }

  isBusy(executor: Executor): boolean {
    return (this.#hands.get(executor)?.size ?? 0) > 0;
  }

  add(executor: Executor): void {
    this.#hands.set(executor, new Set());
    this.#available.add(executor);
    this.#tally(executor, 1);
  }

  /** Returns the tasks that it was running. */
  remove(executor: Executor): Task[] {
    const tasks = [...(this.#hands.get(executor) ?? [])].flatMap((hand) => [...hand]);
    this.#available.delete(executor);
    if (this.#hands.delete(executor)) this.#tally(executor, -1);
    return tasks;
  }

  occupy(executor: Executor, tasks: readonly Task[]): void {
    const hands = this.#hands.get(executor)?.add(new Set(tasks));
    this.#available.delete(executor);
    if (hands && hands.size < executor.info.cores) this.#available.add(executor);
  }

  release(task: Task): void {
    const hands = this.#hands.get(task.executor);
    for (const hand of hands ?? []) {
      if (!hand.delete(task) || hand.size > 0) continue;
      hands?.delete(hand);
      this.#available.add(task.executor);
    }
  }

  #tally({ info: { id, host, cores } }: Executor, change: number): void {
    this.#count += change * cores;
    for (const place of [id, host])
      this.#executorsByPlace.set(place, (this.#executorsByPlace.get(place) ?? 0) + change);
  }
}
