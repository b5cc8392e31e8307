import type { Clock, Timer } from '../../../shared/host/host.ts';
import type { DagScheduler } from '../scheduler/dag-scheduler.ts';
import type { Executor } from '../scheduler/types.ts';
import { type EngineSettings, initialExecutors } from '../settings.ts';

export interface AllocationObserver {
  targetChanged(executors: number): void;
  release(executor: Executor): void;
}

type Idleness = { sinceMs: number; timer: Timer | undefined };

/** Dynamic allocation: ever more executors while tasks wait, and fewer as they fall idle. */
export class Allocation {
  #target: number;
  #increase = 1;
  #backlog: Timer | undefined;
  readonly #executors = new Map<Executor, Idleness>();

  constructor(
    private readonly clock: Clock,
    private readonly settings: EngineSettings,
    private readonly scheduler: Pick<DagScheduler, 'load' | 'useOf'>,
    private readonly observer: AllocationObserver,
  ) {
    this.#target = initialExecutors(settings);
  }

  /** The executor has just started, or ended a task. */
  wasActive(executor: Executor): void {
    const idleness = this.#executors.get(executor) ?? { sinceMs: 0, timer: undefined };
    this.#executors.set(executor, idleness);
    idleness.sinceMs = this.clock.monotonicMs();
    idleness.timer ??= this.#checkAfter(this.settings.idleTimeoutMs, executor, idleness);
  }

  hasLeft(executor: Executor): void {
    this.#executors.get(executor)?.timer?.cancel();
    this.#executors.delete(executor);
  }

  loadChanged(): void {
    if (this.scheduler.load.waiting > 0) {
      this.#backlog ??= this.clock.after(this.settings.backlogTimeoutMs, () => this.#grow());
      return;
    }
    if (!this.#backlog) return;
    this.#backlog.cancel();
    this.#backlog = undefined;
    this.#increase = 1;
    // Containers that have not come yet would find nothing to do.
    this.#aimAt(Math.min(this.#target, this.#executors.size));
  }

  #grow(): void {
    const needed = Math.ceil(this.scheduler.load.tasks / this.settings.executorCores);
    const present = Math.max(this.#target, this.#executors.size);
    this.#aimAt(Math.max(present, Math.min(present + this.#increase, needed)));
    this.#increase *= 2;
    this.#backlog = this.clock.after(this.settings.backlogTimeoutMs, () => this.#grow());
  }

  #checkAfter(delayMs: number, executor: Executor, idleness: Idleness): Timer {
    return this.clock.after(delayMs, () => {
      const { idleTimeoutMs, cachedIdleTimeoutMs = Number.POSITIVE_INFINITY, minExecutors } = this.settings;
      const use = this.scheduler.useOf(executor);
      const isSpare = (use === undefined || use === 'storage') && this.#executors.size > minExecutors;
      const leftMs =
        idleness.sinceMs +
        (use === 'storage' ? cachedIdleTimeoutMs : idleTimeoutMs) -
        this.clock.monotonicMs();
      if (isSpare && leftMs <= 0) this.#release(executor);
      else
        idleness.timer = this.#checkAfter(
          isSpare ? Math.min(leftMs, idleTimeoutMs) : idleTimeoutMs,
          executor,
          idleness,
        );
    });
  }

  #release(executor: Executor): void {
    this.hasLeft(executor);
    this.#aimAt(this.#executors.size);
    this.observer.release(executor);
  }

  #aimAt(executors: number): void {
    const { minExecutors, maxExecutors = Number.POSITIVE_INFINITY } = this.settings;
    const target = Math.min(Math.max(executors, minExecutors), maxExecutors);
    if (target === this.#target) return;
    this.#target = target;
    this.observer.targetChanged(target);
  }
}
