import type { Executor, Task } from './types.ts';

/** The live executors, and what their cores are busy with. */
export class Cores {
  readonly #tasks = new Map<Executor, Set<Task>>();
  readonly #executorsByHost = new Map<string, number>();
  readonly #available = new Set<Executor>();

  /** Executors with a free core. One that takes a task goes to the back, so a loop deals tasks out in turn. */
  get available(): Iterable<Executor> {
    return this.#available;
  }

  hasExecutorOn(host: string): boolean {
    return (this.#executorsByHost.get(host) ?? 0) > 0;
  }

  add(executor: Executor): void {
    this.#tasks.set(executor, new Set());
    this.#available.add(executor);
    this.#countOnHost(executor, 1);
  }

  /** Returns the tasks that it was running. */
  remove(executor: Executor): Task[] {
    const tasks = [...(this.#tasks.get(executor) ?? [])];
    this.#available.delete(executor);
    if (this.#tasks.delete(executor)) this.#countOnHost(executor, -1);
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

  #countOnHost({ info: { host } }: Executor, change: number): void {
    this.#executorsByHost.set(host, (this.#executorsByHost.get(host) ?? 0) + change);
  }
}
