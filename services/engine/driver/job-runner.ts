import type { Clock, Timer } from '../../../shared/host/host.ts';
import { type Deferred, deferred } from '../../../shared/util/deferred.ts';
import { asError } from '../../../shared/util/errors.ts';
import type { Stage } from '../dataset.ts';
import type { EngineListener } from '../events.ts';
import { DagScheduler } from '../scheduler/dag-scheduler.ts';
import type { Effect, Executor, Job, Outcome, SchedulerEvent, Task } from '../scheduler/types.ts';
import type { EngineSettings } from '../settings.ts';
import { ExecutorLinks } from './executor-links.ts';

const MIN_TOLERATED_EXECUTOR_FAILURES = 10;

/** A job could not be finished. The context can run others, unless it has stopped. */
export class JobError extends Error {
  override readonly name = 'JobError';
}

type OpenJob = { readonly job: Job; readonly answer: Deferred<readonly Buffer[]>; resultBytes: number };

export interface RunnerObserver {
  readonly announce: EngineListener;
  accumulate(task: Task, updates: Buffer): void;
  executorLost(id: string): void;
  /** Executors keep failing, and no task finishes in between. */
  gaveUp(reason: string): void;
}

/** Feeds the scheduler with what executors say, and carries out what it decides. */
export class JobRunner {
  readonly executors: ExecutorLinks;
  readonly #scheduler: DagScheduler;
  readonly #open = new Map<Stage, OpenJob>();
  /** Early jobs, held back so that the first executor to start does not get all of their tasks. */
  #held: Set<Job> | undefined = new Set();
  #alarm: Timer | undefined;
  #executorFailures = 0;

  constructor(
    private readonly clock: Clock,
    private readonly settings: EngineSettings,
    private readonly observer: RunnerObserver,
  ) {
    this.#scheduler = new DagScheduler(settings);
    this.executors = new ExecutorLinks(settings.executorCores, {
      added: (executor) => this.#executorAdded(executor),
      lost: (id, reason, executor) => this.#executorLost(id, reason, executor),
      resultGrew: (task, sizeBytes) => this.#checkResultSize(task, sizeBytes),
      blockChanged: (block, executor, isHeld) =>
        this.#handle({ kind: 'blockChanged', block, executor, isHeld }),
      taskEnded: (task, outcome) => this.#taskEnded(task, outcome),
    });
  }

  /** Resolves to the encoded records of the job's partitions. */
  run(job: Job): Promise<readonly Buffer[]> {
    const answer = deferred<readonly Buffer[]>();
    this.#open.set(job.stage, { job, answer, resultBytes: 0 });
    if (this.#held) this.#held.add(job);
    else this.#handle({ kind: 'jobSubmitted', job });
    return answer.promise;
  }

  unpersist(datasetId: number): void {
    this.#handle({ kind: 'unpersisted', datasetId });
    this.executors.tellAll({ dropDataset: datasetId });
  }

  cancelAll(reason: string): void {
    for (const { job } of this.#open.values()) {
      if (this.#held?.delete(job)) this.#perform({ kind: 'failJob', job, reason });
      else this.#handle({ kind: 'jobCancelled', job, reason });
    }
  }

  #executorAdded(executor: Executor): void {
    this.#handle({ kind: 'executorAdded', executor });
    if (!this.#held) return;
    const { executors, minRegisteredRatio, maxRegistrationWaitMs } = this.settings;
    if (this.executors.count >= executors * minRegisteredRatio) this.#releaseHeldJobs();
    else this.clock.after(maxRegistrationWaitMs, () => this.#releaseHeldJobs());
  }

  #releaseHeldJobs(): void {
    const jobs = this.#held ?? [];
    this.#held = undefined;
    for (const job of jobs) this.#handle({ kind: 'jobSubmitted', job });
  }

  #executorLost(id: string, reason: string, executor: Executor | undefined): void {
    const { executors, maxExecutorFailures } = this.settings;
    const failures = ++this.#executorFailures;
    if (executor) this.#handle({ kind: 'executorLost', executor, reason });
    if (failures < (maxExecutorFailures ?? Math.max(MIN_TOLERATED_EXECUTOR_FAILURES, 3 * executors))) {
      this.observer.executorLost(id);
    } else {
      this.observer.gaveUp(`${failures} executors failed in a row. The last was ${id}: ${reason}`);
    }
  }

  #checkResultSize({ stage }: Task, taskBytes: number): void {
    const open = this.#open.get(stage);
    const limitBytes = this.settings.maxResultBytes;
    if (!open || limitBytes === 0 || open.resultBytes + taskBytes <= limitBytes) return;
    const reason = `The result of ${stage.info.name} is larger than spark.driver.maxResultSize (${limitBytes} bytes)`;
    this.#handle({ kind: 'jobCancelled', job: open.job, reason });
  }

  #taskEnded(task: Task, outcome: Outcome): void {
    this.#executorFailures = 0;
    const open = this.#open.get(task.stage);
    if (open && outcome.kind === 'returned')
      for (const part of outcome.encoded) open.resultBytes += part.length;
    this.#handle({ kind: 'taskEnded', task, outcome });
  }

  #handle(event: SchedulerEvent): void {
    for (const effect of this.#scheduler.handle(event, this.clock.monotonicMs())) this.#perform(effect);
  }

  #perform(effect: Effect): void {
    switch (effect.kind) {
      case 'launch':
        this.executors.launch(effect.task, effect.recipe);
        break;
      case 'cancel':
        this.executors.cancel(effect.task);
        break;
      case 'accumulate':
        this.#accumulate(effect.task, effect.updates);
        break;
      case 'finishJob':
        this.#close(effect.job)?.resolve(effect.encoded);
        break;
      case 'failJob':
        this.#close(effect.job)?.reject(new JobError(effect.reason));
        break;
      case 'setAlarm':
        this.#alarm?.cancel();
        this.#alarm = this.clock.after(effect.atMs - this.clock.monotonicMs(), () =>
          this.#handle({ kind: 'alarm' }),
        );
        break;
      case 'announce':
        this.observer.announce(effect.event);
        break;
    }
  }

  /** The merge is the user's function, and a total that it failed on would be wrong. */
  #accumulate(task: Task, updates: Buffer): void {
    try {
      this.observer.accumulate(task, updates);
    } catch (error) {
      const reason = `An accumulator could not be updated: ${asError(error).message}`;
      for (const { job } of this.#open.values()) {
        this.#perform({ kind: 'failJob', job, reason });
        this.clock.defer(() => this.#handle({ kind: 'jobCancelled', job, reason }));
      }
    }
  }

  #close({ stage }: Job): OpenJob['answer'] | undefined {
    const open = this.#open.get(stage);
    this.#open.delete(stage);
    return open?.answer;
  }
}
