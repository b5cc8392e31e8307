import type { Executor, Task } from './types.ts';

/** The live executors, and what their cores are busy with. */
export class Cores {
  readonly #tasks = new Map<Executor, Set<Task>>();
  readonly #executorsByPlace = new Map<string, number>();
  readonly #available = new Set<Executor>();

  /** Executors with a free core. One that takes a task goes to the back, so a loop deals tasks out in turn. */
  get available(): Iterable<Executor> {
    return this.#available;
  }

  get executors(): Iterable<Executor> {
    return this.#tasks.keys();
  }

  /** A place is a host, or the id of an executor. */
  hasExecutorAt(place: string): boolean {
    return (this.#executorsByPlace.get(place) ?? 0) > 0;
  }

  isBusy(executor: Executor): boolean {
    return (this.#tasks.get(executor)?.size ?? 0) > 0;
  }

  add(executor: Executor): void {
    this.#tasks.set(executor, new Set());
    this.#available.add(executor);
    this.#count(executor, 1);
  }

  /** Returns the tasks that it was running. */
  remove(executor: Executor): Task[] {
    const tasks = [...(this.#tasks.get(executor) ?? [])];
    this.#available.delete(executor);
    if (this.#tasks.delete(executor)) this.#count(executor, -1);
    return tasks;
  }

  occupy(task: Task): void {
    const { executor } = task;
    const tasks = this.#tasks.get(executor)?.add(task);
    this.#available.delete(executor);
    if (tasks && tasks.size < executor.info.cores) this.#available.add(executor);
  }

  release(task: Task): void {
    if (this.#tasks.get(task.executor)?.delete(task)) this.#available.add(task.executor);
  }

  #count({ info: { id, host } }: Executor, change: number): void {
    for (const place of [id, host])
      this.#executorsByPlace.set(place, (this.#executorsByPlace.get(place) ?? 0) + change);
  }
}
