import type { ExecutorInfo } from '../events.ts';
import type { Cores } from './cores.ts';
import type { StageRun } from './stage-run.ts';
import type { Executor, Limits } from './types.ts';

const NEVER = Number.POSITIVE_INFINITY;

/** A round trip costs more than a short task, so a core gets about this much work at once. */
const HAND_MS = 10;
const MAX_HAND_TASKS = 64;
/** Hands shrink towards the end of a stage, so that its cores finish together. */
const MIN_HANDS_PER_CORE = 4;

/** Matches a stage's tasks with free cores. */
export class Dispatcher {
  constructor(
    private readonly limits: Limits,
    private readonly cores: Cores,
    private readonly launch: (run: StageRun, indexes: readonly number[], executor: Executor) => void,
  ) {}

  /** Returns when time alone may let it launch more. */
  dispatch(run: StageRun, nowMs: number): number {
    return Math.min(this.#launchWaiting(run, nowMs), this.#speculate(run, nowMs));
  }

  /** Delay scheduling: a task leaves its data only when the stage has long launched nothing near it. */
  #launchWaiting(run: StageRun, nowMs: number): number {
    const { queue } = run;
    if (this.#deal(run, ({ id, host }) => queue.takeLocal(id) ?? queue.takeLocal(host)) > 0)
      run.waitingSinceMs = nowMs;
    const patienceEndsMs = run.waitingSinceMs + this.limits.localityWaitMs;
    const isPatient = nowMs < patienceEndsMs;
    this.#deal(run, () => (isPatient ? queue.takeHomeless() : queue.takeAny()));
    return isPatient && queue.size > 0 ? patienceEndsMs : NEVER;
  }

  /** Offers each free core to `take`, and returns how many tasks that launched. */
  #deal(run: StageRun, take: (executor: ExecutorInfo) => number | undefined): number {
    const waiting = run.queue.size;
    for (const executor of this.cores.available) {
      if (run.queue.size === 0) break;
      const indexes: number[] = [];
      for (const size = this.#handSize(run); indexes.length < size;) {
        const index = take(executor.info);
        if (index === undefined) break;
        indexes.push(index);
      }
      if (indexes.length > 0) this.launch(run, indexes, executor);
    }
    return waiting - run.queue.size;
  }

  #handSize({ hasFailures, latestDurationMs, queue }: StageRun): number {
    // A lost executor counts against all that it held. A task that crashes it must not drag others down again.
    if (hasFailures) return 1;
    const fairShare = queue.size / (MIN_HANDS_PER_CORE * this.cores.count);
    return Math.max(Math.floor(Math.min(HAND_MS / latestDurationMs, fairShare, MAX_HAND_TASKS)), 1);
  }

  /** A slow task gets a twin on another machine, since its own may be the cause. */
  #speculate(run: StageRun, nowMs: number): number {
    const { speculation } = this.limits;
    const patienceMs = speculation && run.stragglers.patienceMs(run.shares.length, speculation);
    if (patienceMs === undefined || run.queue.size > 0) return NEVER;
    let nextMs = NEVER;
    for (const { index, executor, startedMs } of run.loneTasks) {
      if (nowMs < startedMs + patienceMs) {
        nextMs = Math.min(nextMs, startedMs + patienceMs);
      } else {
        const elsewhere = [...this.cores.available].find(({ info }) => info.host !== executor.info.host);
        if (elsewhere) this.launch(run, [index], elsewhere);
      }
    }
    return nextMs;
  }
}
