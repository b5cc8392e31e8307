import type { Clock, Timer } from '../../../shared/host/host.ts';
import { asError } from '../../../shared/util/errors.ts';
import type { Stage } from '../dataset.ts';
import { JobError } from '../errors.ts';
import type { EngineListener } from '../events.ts';
import { DagScheduler } from '../scheduler/dag-scheduler.ts';
import type { Effect, Executor, Job, Outcome, SchedulerEvent, Task } from '../scheduler/types.ts';
import { type EngineSettings, initialExecutors, schedulerLimits } from '../settings.ts';
import { Allocation } from './allocation.ts';
import { ExecutorLinks } from './executor-links.ts';

const MIN_TOLERATED_EXECUTOR_FAILURES = 10;

type OpenJob = {
  readonly job: Job;
  readonly answer: PromiseWithResolvers<readonly Buffer[]>;
  resultBytes: number;
};

export interface RunnerObserver {
  readonly announce: EngineListener;
  accumulate(task: Task, updates: Buffer): void;
  executorsWanted(count: number): void;
  executorLost(id: string): void;
  executorReleased(id: string): void;
  /** Executors keep failing, and no task finishes in between. */
  gaveUp(reason: string): void;
}

/** Feeds the scheduler with what executors say, and carries out what it decides. */
export class JobRunner {
  readonly executors: ExecutorLinks;
  readonly #scheduler: DagScheduler;
  readonly #allocation: Allocation | undefined;
  readonly #open = new Map<Stage, OpenJob>();
  /** Early jobs, held back so that the first executor to start does not get all of their tasks. */
  #held: Set<Job> | undefined;
  #alarm: Timer | undefined;
  #executorFailures = 0;
  #hasRun = false;

  constructor(
    private readonly clock: Clock,
    private readonly settings: EngineSettings,
    private readonly observer: RunnerObserver,
  ) {
    this.#scheduler = new DagScheduler(schedulerLimits(settings));
    this.executors = new ExecutorLinks(settings.executorCores, {
      added: (executor) => this.#executorAdded(executor),
      lost: (id, reason, executor) => this.#executorLost(id, reason, executor),
      resultGrew: (task, sizeBytes) => this.#checkResultSize(task, sizeBytes),
      blockChanged: (block, executor, isHeld) =>
        this.#handle({ kind: 'blockChanged', block, executor, isHeld }),
      taskEnded: (task, outcome) => this.#taskEnded(task, outcome),
    });
    if (!settings.dynamicAllocation) this.#held = new Set();
    else {
      this.#allocation = new Allocation(clock, settings, this.#scheduler, {
        targetChanged: (count) => observer.executorsWanted(count),
        release: (executor) => this.#release(executor),
      });
    }
  }

  /** Resolves to the encoded records of the job's partitions. */
  run(job: Job): Promise<readonly Buffer[]> {
    // Not before the first job, because only then is it known which blocks the executors should be near.
    if (!this.#hasRun) this.observer.executorsWanted(initialExecutors(this.settings));
    this.#hasRun = true;
    const answer = Promise.withResolvers<readonly Buffer[]>();
    this.#open.set(job.stage, { job, answer, resultBytes: 0 });
    this.observer.announce({ kind: 'jobStarted', job: job.stage.info });
    if (this.#held) this.#held.add(job);
    else this.#handle({ kind: 'jobSubmitted', job });
    return answer.promise;
  }

  cancel(job: Job, error: JobError): void {
    this.#close(job, error.message)?.reject(error);
    if (!this.#held?.delete(job)) this.#handle({ kind: 'jobCancelled', job, reason: error.message });
  }

  unpersist(datasetId: number): void {
    this.#handle({ kind: 'unpersisted', datasetId });
    this.executors.tellAll({ dropDataset: datasetId });
  }

  forgetStage(stageId: number): void {
    this.#handle({ kind: 'stageForgotten', stageId });
  }

  #executorAdded(executor: Executor): void {
    this.#allocation?.wasActive(executor);
    this.#handle({ kind: 'executorAdded', executor });
    if (!this.#held) return;
    const { minRegisteredRatio, maxRegistrationWaitMs } = this.settings;
    if (this.executors.count >= initialExecutors(this.settings) * minRegisteredRatio) this.#releaseHeldJobs();
    else this.clock.after(maxRegistrationWaitMs, () => this.#releaseHeldJobs());
  }

  #releaseHeldJobs(): void {
    const jobs = this.#held ?? [];
    this.#held = undefined;
    for (const job of jobs) this.#handle({ kind: 'jobSubmitted', job });
  }

  #executorLost(id: string, reason: string, executor: Executor | undefined): void {
    const tolerated = Math.max(MIN_TOLERATED_EXECUTOR_FAILURES, 3 * initialExecutors(this.settings));
    const failures = ++this.#executorFailures;
    if (executor) {
      this.#allocation?.hasLeft(executor);
      this.#handle({ kind: 'executorLost', executor, reason });
    }
    if (failures < (this.settings.maxExecutorFailures ?? tolerated)) this.observer.executorLost(id);
    else this.observer.gaveUp(`${failures} executors failed in a row. The last was ${id}: ${reason}`);
  }

  #release(executor: Executor): void {
    this.observer.executorReleased(executor.info.id);
    this.executors.dismiss(executor.info.id);
    this.#handle({ kind: 'executorReleased', executor });
  }

  #checkResultSize({ stage }: Task, taskBytes: number): void {
    const open = this.#open.get(stage);
    const limitBytes = this.settings.maxResultBytes;
    if (!open || limitBytes === 0 || open.resultBytes + taskBytes <= limitBytes) return;
    const reason = `The result of ${stage.info.name} is larger than spark.driver.maxResultSize (${limitBytes} bytes)`;
    this.cancel(open.job, new JobError(reason));
  }

  #taskEnded(task: Task, outcome: Outcome): void {
    this.#executorFailures = 0;
    this.#allocation?.wasActive(task.executor);
    const open = this.#open.get(task.stage);
    if (open && outcome.kind === 'returned')
      for (const part of outcome.encoded) open.resultBytes += part.length;
    this.#handle({ kind: 'taskEnded', task, outcome });
  }

  #handle(event: SchedulerEvent): void {
    const effects = this.#scheduler.handle(event, this.clock.monotonicMs());
    // The user's code may cancel a job, and a task must be launched before it can be cancelled.
    for (const effect of effects)
      if (effect.kind === 'launch') this.executors.launch(effect.executor, effect.hand);
    for (const effect of effects) if (effect.kind !== 'launch') this.#perform(effect);
    this.#allocation?.loadChanged();
  }

  #perform(effect: Exclude<Effect, { kind: 'launch' }>): void {
    switch (effect.kind) {
      case 'cancel':
        this.executors.tell(effect.task.executor, { cancelTask: effect.task.id });
        break;
      case 'removeOutputs':
        this.executors.tell(effect.executor, { dropOutputs: effect.taskIds });
        break;
      case 'accumulate':
        this.#accumulate(effect.task, effect.updates);
        break;
      case 'finishJob':
        this.#close(effect.job, undefined)?.resolve(effect.encoded);
        break;
      case 'failJob':
        this.#close(effect.job, effect.reason)?.reject(new JobError(effect.reason));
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
    } catch (cause) {
      const error = new JobError(`An accumulator could not be updated: ${asError(cause).message}`, { cause });
      for (const { job } of this.#open.values()) this.cancel(job, error);
    }
  }

  #close({ stage }: Job, failure: string | undefined): OpenJob['answer'] | undefined {
    const open = this.#open.get(stage);
    this.#open.delete(stage);
    if (open) this.observer.announce({ kind: 'jobEnded', job: stage.info, failure });
    return open?.answer;
  }
}
