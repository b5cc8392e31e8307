import type { Stage } from '../dataset.ts';
import type { EngineEvent, ExecutorInfo } from '../events.ts';
import { Cores } from './cores.ts';
import { MapOutputs } from './map-outputs.ts';
import { Recipes } from './recipes.ts';
import { StageRun } from './stage-run.ts';
import { StoredBlocks } from './stored-blocks.ts';
import { TaskQueue } from './task-queue.ts';
import type { Effect, Executor, Job, Limits, Outcome, SchedulerEvent, Task } from './types.ts';

/**
 * Decides which task runs where. Events go in, effects come out, and time arrives as data.
 *
 * There is no separate path for recovery. Whenever a stage finishes or output is lost, the scheduler asks
 * again what the jobs still lack, and runs that.
 */
export class DagScheduler {
  readonly #cores = new Cores();
  readonly #outputs = new MapOutputs();
  readonly #blocks = new StoredBlocks();
  readonly #recipes = new Recipes(this.#outputs, this.#blocks, this.#cores);
  /** By their last stage, oldest first. */
  readonly #jobs = new Map<Stage, Job>();
  readonly #runs = new Map<Stage, StageRun>();
  /** The runs whose input is complete, in the order of their jobs. */
  #runnable = new Set<StageRun>();
  #needsChanged = false;
  #alarmAtMs = Number.POSITIVE_INFINITY;
  #nextTaskId = 0;
  #effects: Effect[] = [];

  constructor(private readonly limits: Limits) {}

  handle(event: SchedulerEvent, nowMs: number): Effect[] {
    this.#effects = [];
    this.#apply(event);
    if (this.#needsChanged) this.#replan(nowMs);
    for (const run of this.#runnable) this.#dispatch(run, nowMs);
    return this.#effects;
  }

  #apply(event: SchedulerEvent): void {
    switch (event.kind) {
      case 'jobSubmitted':
        this.#addJob(event.job);
        break;
      case 'jobCancelled':
        this.#failJob(event.job, event.reason);
        break;
      case 'executorAdded':
        this.#cores.add(event.executor);
        this.#announce({ kind: 'executorAdded', executor: event.executor.info });
        break;
      case 'executorLost':
        this.#loseExecutor(event.executor, event.reason);
        break;
      case 'taskEnded':
        this.#endTask(event.task, event.outcome);
        break;
      case 'blockChanged':
        if (event.isHeld) this.#blocks.add(event.block, event.executor);
        else if (this.#blocks.drop(event.block, event.executor)) this.#needsChanged = true;
        break;
      case 'unpersisted':
        this.#blocks.dropDataset(event.datasetId);
        this.#needsChanged = true;
        break;
      case 'alarm':
        this.#alarmAtMs = Number.POSITIVE_INFINITY;
        break;
    }
  }

  #addJob(job: Job): void {
    if (job.partitions.length === 0) {
      this.#effects.push({ kind: 'finishJob', job, encoded: [] });
      return;
    }
    this.#jobs.set(job.stage, job);
    this.#needsChanged = true;
  }

  #failJob(job: Job, reason: string): void {
    if (!this.#jobs.delete(job.stage)) return;
    this.#effects.push({ kind: 'failJob', job, reason });
    this.#needsChanged = true;
  }

  #loseExecutor(executor: Executor, reason: string): void {
    const { id, host } = executor.info;
    const tasks = this.#cores.remove(executor);
    this.#announce({ kind: 'executorLost', executor: executor.info, reason });
    for (const run of this.#runs.values()) for (const place of [id, host]) run.queue.executorLeft(place);
    this.#blocks.dropAllOn(executor);
    this.#needsChanged = true;
    // This counts against the tasks, or one that crashes its process would take down executors for ever.
    for (const task of tasks)
      this.#endTask(task, { kind: 'failed', reason: `Executor ${id} was lost: ${reason}` });
    this.#loseOutputsOn(executor);
  }

  #loseOutputsOn(executor: Executor): void {
    for (const { stage, partition } of this.#outputs.dropAllOn(executor)) {
      this.#runs.get(stage)?.queue.add(partition);
      this.#needsChanged = true;
    }
  }

  #endTask(task: Task, outcome: Outcome): void {
    this.#cores.release(task);
    const run = this.#runs.get(task.stage);
    const attempt = run?.running.get(task);
    // A task that was cancelled, or whose executor was written off, can still report success.
    // Accepting that would point readers at output that nobody is watching.
    if (!run || attempt === undefined) return;
    run.running.delete(task);
    if ('updates' in outcome && outcome.updates)
      this.#effects.push({ kind: 'accumulate', task, updates: outcome.updates });

    switch (outcome.kind) {
      case 'shuffled':
        this.#outputs.add(task, outcome.ends);
        this.#finishTask(run, task);
        break;
      case 'returned':
        run.results.set(task.partition, outcome.encoded);
        this.#finishTask(run, task);
        break;
      case 'failed':
        this.#requeue(run, task, outcome.reason);
        this.#blameTask(run, task, outcome.reason);
        break;
      case 'misled':
        this.#requeue(run, task, outcome.reason);
        break;
      case 'fetchFailed':
        this.#requeue(run, task, outcome.reason);
        this.#blameInput(run, attempt, outcome);
        break;
    }
  }

  #finishTask({ stage, tasksLeft, results }: StageRun, { partition, executor }: Task): void {
    this.#announce({
      kind: 'taskFinished',
      stage: stage.info,
      partition,
      executor: executor.info,
      tasksLeft,
    });
    if (tasksLeft > 0) return;
    this.#announce({ kind: 'stageFinished', stage: stage.info });
    this.#needsChanged = true;
    const job = this.#jobs.get(stage);
    if (!job) return;
    this.#jobs.delete(stage);
    const encoded = job.partitions.flatMap((wanted) => results.get(wanted) ?? []);
    this.#effects.push({ kind: 'finishJob', job, encoded });
  }

  #requeue(run: StageRun, { stage, partition, executor }: Task, reason: string): void {
    this.#announce({ kind: 'taskFailed', stage: stage.info, partition, executor: executor.info, reason });
    run.queue.add(partition);
  }

  #blameTask(run: StageRun, { partition, executor }: Task, reason: string): void {
    const failures = run.countFailure(partition);
    if (failures < this.limits.maxTaskFailures) return;
    const { host } = executor.info;
    this.#failStage(run, `task ${partition} failed ${failures} times, last on ${host}: ${reason}`);
  }

  #blameInput(run: StageRun, attempt: number, failure: Extract<Outcome, { kind: 'fetchFailed' }>): void {
    const holder = this.#outputs.holderOf(failure.sourceTaskId);
    // Old news, if that output has been written off already. Its replacement must not go the same way.
    if (!holder) return;
    this.#loseOutputsOn(holder);
    const attempts = run.countLostInput(attempt);
    if (attempts >= this.limits.maxStageAttempts) {
      this.#failStage(run, `its input was lost ${attempts} times: ${failure.reason}`);
    }
  }

  #failStage({ stage: { info }, jobs }: StageRun, reason: string): void {
    for (const job of jobs)
      this.#failJob(job, `Stage ${info.id} (${info.name}) was given up, because ${reason}`);
  }

  /** Walks back from each job through the stages whose output is incomplete. */
  #replan(nowMs: number): void {
    this.#needsChanged = false;
    const runnable = new Set<StageRun>();
    for (const run of this.#runs.values()) run.jobs.clear();
    for (const job of this.#jobs.values()) {
      const needed = new Set([job.stage]);
      for (const stage of needed) {
        const run = this.#runs.get(stage) ?? this.#newRun(stage);
        run.jobs.add(job);
        const unfinished = this.#recipes
          .parentsOf(stage)
          .filter((parent) => !this.#outputs.isComplete(parent));
        for (const parent of unfinished) needed.add(parent);
        if (unfinished.length === 0) runnable.add(run);
      }
    }
    for (const run of this.#runs.values()) if (run.jobs.size === 0) this.#retire(run);
    for (const run of runnable) if (!this.#runnable.has(run)) this.#start(run, nowMs);
    this.#runnable = runnable;
  }

  #newRun(stage: Stage): StageRun {
    const { dataset } = stage;
    const queue = new TaskQueue(
      (partition) => this.#recipes.preferredPlaces({ dataset, partition }),
      this.#cores,
    );
    for (const partition of this.#jobs.get(stage)?.partitions ?? this.#outputs.missing(stage))
      queue.add(partition);
    const run = new StageRun(stage, queue);
    this.#runs.set(stage, run);
    return run;
  }

  #start(run: StageRun, nowMs: number): void {
    run.attempt++;
    run.waitingSinceMs = nowMs;
    this.#announce({ kind: 'stageStarted', stage: run.stage.info, tasks: run.tasksLeft });
  }

  #retire(run: StageRun): void {
    this.#runs.delete(run.stage);
    for (const task of run.running.keys()) this.#effects.push({ kind: 'cancel', task });
  }

  /** Delay scheduling: a task leaves its data only when the stage has long launched nothing near it. */
  #dispatch(run: StageRun, nowMs: number): void {
    const { queue } = run;
    if (this.#deal(run, ({ id, host }) => queue.takeLocal(id) ?? queue.takeLocal(host)) > 0)
      run.waitingSinceMs = nowMs;
    const patienceEndsMs = run.waitingSinceMs + this.limits.localityWaitMs;
    const patient = nowMs < patienceEndsMs;
    this.#deal(run, () => (patient ? queue.takeHomeless() : queue.takeAny()));
    if (patient && queue.size > 0 && patienceEndsMs < this.#alarmAtMs) {
      this.#alarmAtMs = patienceEndsMs;
      this.#effects.push({ kind: 'setAlarm', atMs: patienceEndsMs });
    }
  }

  /** Offers each free core to `take`, and returns how many tasks that launched. */
  #deal(run: StageRun, take: (executor: ExecutorInfo) => number | undefined): number {
    const waiting = run.queue.size;
    for (const executor of this.#cores.available) {
      if (run.queue.size === 0) break;
      const partition = take(executor.info);
      if (partition !== undefined) this.#launch(run, partition, executor);
    }
    return waiting - run.queue.size;
  }

  #launch({ stage, running, attempt }: StageRun, partition: number, executor: Executor): void {
    const task = { id: this.#nextTaskId++, stage, partition, executor };
    running.set(task, attempt);
    this.#cores.occupy(task);
    const recipe = this.#recipes.recipeOf({ dataset: stage.dataset, partition }, executor);
    this.#effects.push({ kind: 'launch', task, recipe });
  }

  #announce(event: EngineEvent): void {
    this.#effects.push({ kind: 'announce', event });
  }
}
