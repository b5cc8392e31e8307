import { detached, type Stage, shufflesAmong, wholeAncestry } from '../dataset.ts';
import type { EngineEvent, TaskEvent } from '../events.ts';
import { Cores } from './cores.ts';
import { Dispatcher } from './dispatcher.ts';
import { MapOutputs } from './map-outputs.ts';
import { Recipes } from './recipes.ts';
import { cutIntoShares } from './shares.ts';
import { StageRun } from './stage-run.ts';
import { StoredBlocks } from './stored-blocks.ts';
import { TaskQueue } from './task-queue.ts';
import type {
  Effect,
  Executor,
  Job,
  Launch,
  Limits,
  Outcome,
  SchedulerEvent,
  Share,
  Success,
  Task,
} from './types.ts';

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
  readonly #dispatcher: Dispatcher;
  /** By their last stage, oldest first. */
  readonly #jobs = new Map<Stage, Job>();
  readonly #runs = new Map<Stage, StageRun>();
  /** The runs whose input is complete, in the order of their jobs. */
  #runnable = new Set<StageRun>();
  #needsChanged = false;
  #nowMs = 0;
  #alarmAtMs = Number.POSITIVE_INFINITY;
  #nextTaskId = 0;
  readonly #effects: Effect[] = [];

  constructor(private readonly limits: Limits) {
    this.#dispatcher = new Dispatcher(limits, this.#cores, (...choice) => this.#launch(...choice));
  }

  handle(event: SchedulerEvent, nowMs: number): Effect[] {
    this.#nowMs = nowMs;
    this.#apply(event);
    if (this.#needsChanged) this.#replan();
    for (const run of this.#runnable) this.#wakeAt(this.#dispatcher.dispatch(run, nowMs));
    return this.#effects.splice(0);
  }

  /** The tasks that could run now: all of them, and those that have no core. */
  get load(): Readonly<{ tasks: number; waiting: number }> {
    const load = { tasks: 0, waiting: 0 };
    for (const { tasksLeft, queue } of this.#runnable) {
      load.tasks += tasksLeft;
      load.waiting += queue.size;
    }
    return load;
  }

  /** The most pressing use that the executor has, if it has any. */
  useOf(executor: Executor): 'tasks' | 'shuffles' | 'storage' | undefined {
    if (this.#cores.isBusy(executor)) return 'tasks';
    const lineage = [...this.#jobs.keys()].flatMap(({ dataset }) => [...wholeAncestry(dataset)]);
    const needed = new Set(shufflesAmong(lineage).map(({ info }) => info.id));
    if (this.#outputs.on(executor).some(({ stageId }) => needed.has(stageId))) return 'shuffles';
    return this.#blocks.hasAnyOn(executor) ? 'storage' : undefined;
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
        this.#announce({ kind: 'executorLost', executor: event.executor.info, reason: event.reason });
        this.#removeExecutor(event.executor, event.reason);
        break;
      case 'executorReleased':
        this.#announce({ kind: 'executorReleased', executor: event.executor.info });
        this.#removeExecutor(event.executor, 'it was idle');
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
      case 'stageForgotten':
        this.#forget(event.stageId);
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

  #removeExecutor(executor: Executor, reason: string): void {
    const { id, host } = executor.info;
    const tasks = this.#cores.remove(executor);
    for (const { queue } of this.#runs.values()) for (const place of [id, host]) queue.executorLeft(place);
    // This counts against the tasks, or one that crashes its process would take down executors for ever.
    for (const task of tasks)
      this.#endTask(task, { kind: 'failed', reason: `Executor ${id} was lost: ${reason}` });
    this.#blocks.dropAllOn(executor);
    this.#loseOutputsOn(executor);
  }

  #loseOutputsOn(executor: Executor): void {
    const queues = new Map([...this.#runs.values()].map(({ stage, queue }) => [stage.info.id, queue]));
    for (const { stageId, index } of this.#outputs.dropAllOn(executor)) queues.get(stageId)?.add(index);
    this.#needsChanged = true;
  }

  #forget(stageId: number): void {
    const byExecutor = Map.groupBy(this.#outputs.dropStage(stageId), ({ executor }) => executor);
    for (const [executor, outputs] of byExecutor)
      this.#effects.push({ kind: 'removeOutputs', executor, taskIds: outputs.map(({ taskId }) => taskId) });
  }

  #endTask(task: Task, outcome: Outcome): void {
    this.#cores.release(task);
    const run = this.#runs.get(task.stage);
    // A task that was cancelled, or whose executor was written off, can still report success.
    // Accepting that would point readers at output that nobody is watching.
    if (!run?.isRunning(task)) {
      if (outcome.kind === 'shuffled')
        this.#effects.push({ kind: 'removeOutputs', executor: task.executor, taskIds: [task.id] });
    } else if (outcome.kind === 'declined') {
      run.requeue(task);
    } else if ('reason' in outcome) {
      run.requeue(task);
      this.#announce({ kind: 'taskFailed', ...describe(task), reason: outcome.reason });
      if (outcome.kind === 'failed') this.#blameTask(run, task, outcome.reason);
      if (outcome.kind === 'fetchFailed') this.#blameInput(run, task, outcome);
    } else {
      this.#accept(run, task, outcome);
    }
  }

  #accept(run: StageRun, task: Task, success: Success): void {
    const { durationMs } = success;
    for (const twin of run.succeeded(task, durationMs)) this.#effects.push({ kind: 'cancel', task: twin });
    if (success.kind === 'shuffled') this.#outputs.add(task, success.ends);
    else run.results.set(task.index, success.encoded);
    if (success.updates) this.#effects.push({ kind: 'accumulate', task, updates: success.updates });
    this.#announce({ kind: 'taskFinished', ...describe(task), durationMs, tasksLeft: run.tasksLeft });
    if (run.tasksLeft === 0) this.#finish(run);
  }

  #finish({ stage, shares, results }: StageRun): void {
    this.#announce({ kind: 'stageFinished', stage: stage.info });
    this.#needsChanged = true;
    const job = this.#jobs.get(stage);
    if (!job) return;
    this.#jobs.delete(stage);
    this.#effects.push({
      kind: 'finishJob',
      job,
      encoded: shares.flatMap((_, index) => results.get(index) ?? []),
    });
  }

  #blameTask(run: StageRun, task: Task, reason: string): void {
    const failures = run.countFailure(task);
    if (failures < this.limits.maxTaskFailures) return;
    const { partition, executor } = task;
    this.#failStage(
      run,
      `task ${partition} failed ${failures} times, last on ${executor.info.host}: ${reason}`,
    );
  }

  #blameInput(run: StageRun, task: Task, failure: Extract<Outcome, { kind: 'fetchFailed' }>): void {
    const holder = this.#outputs.holderOf(failure.sourceTaskId);
    // Old news, if that output has been written off already. Its replacement must not go the same way.
    if (!holder) return;
    this.#loseOutputsOn(holder);
    const attempts = run.countLostInput(task);
    if (attempts >= this.limits.maxStageAttempts) {
      this.#failStage(run, `its input was lost ${attempts} times: ${failure.reason}`);
    }
  }

  #failStage({ stage: { info }, jobs }: StageRun, reason: string): void {
    for (const job of jobs)
      this.#failJob(job, `Stage ${info.id} (${info.name}) was given up, because ${reason}`);
  }

  /** Walks back from each job through the stages whose output is incomplete. */
  #replan(): void {
    this.#needsChanged = false;
    const jobsByStage = new Map<Stage, Set<Job>>();
    const runnable = new Set<StageRun>();
    for (const job of this.#jobs.values()) {
      const needed = new Set([job.stage]);
      for (const stage of needed) {
        jobsByStage.getOrInsert(stage, new Set()).add(job);
        const unfinished = this.#recipes
          .parentsOf(stage)
          .filter((parent) => !this.#outputs.isComplete(parent));
        for (const parent of unfinished) needed.add(parent);
        if (unfinished.length === 0) runnable.add(this.#runs.get(stage) ?? this.#newRun(stage));
      }
    }
    for (const run of this.#runs.values()) {
      run.jobs = jobsByStage.get(run.stage) ?? new Set();
      if (run.jobs.size === 0) this.#retire(run);
    }
    for (const run of runnable) if (!this.#runnable.has(run)) this.#start(run);
    this.#runnable = runnable;
  }

  #newRun(stage: Stage): StageRun {
    const wanted = this.#jobs.get(stage)?.partitions;
    const cut = (): Share[] =>
      cutIntoShares(
        stage,
        wanted ?? [...Array(stage.dataset.partitionCount).keys()],
        this.#outputs,
        this.limits.adaptation,
      );
    const shares = wanted ? cut() : this.#outputs.sharesOf(stage, cut);
    // A slice must be neither stored as its whole partition, nor read as that.
    if (shares.some(({ slice }) => slice)) stage.dataset = detached(stage.dataset);
    const queue = new TaskQueue(
      (index) => this.#recipes.preferredPlaces(stage, run.shareAt(index)),
      this.#cores,
    );
    for (const index of shares.keys()) if (!this.#outputs.has(stage, index)) queue.add(index);
    const run: StageRun = new StageRun(stage, shares, queue);
    this.#runs.set(stage, run);
    return run;
  }

  #start(run: StageRun): void {
    run.attempt++;
    run.waitingSinceMs = this.#nowMs;
    this.#announce({ kind: 'stageStarted', stage: run.stage.info, tasks: run.tasksLeft });
  }

  #retire(run: StageRun): void {
    this.#runs.delete(run.stage);
    for (const task of run.runningTasks) this.#effects.push({ kind: 'cancel', task });
  }

  #launch(run: StageRun, indexes: readonly number[], executor: Executor): void {
    const { stage, attempt } = run;
    const hand = indexes.map((index): Launch => {
      const share = run.shareAt(index);
      const [partition] = share.partitions;
      const task = {
        id: this.#nextTaskId++,
        stage,
        index,
        partition,
        executor,
        attempt,
        startedMs: this.#nowMs,
      };
      return { task, recipe: this.#recipes.recipeOf(stage, share, executor) };
    });
    const tasks = hand.map(({ task }) => task);
    for (const task of tasks) run.launched(task);
    this.#cores.occupy(executor, tasks);
    this.#effects.push({ kind: 'launch', executor, hand });
  }

  #wakeAt(atMs: number): void {
    if (atMs >= this.#alarmAtMs) return;
    this.#alarmAtMs = atMs;
    this.#effects.push({ kind: 'setAlarm', atMs });
  }

  #announce(event: EngineEvent): void {
    this.#effects.push({ kind: 'announce', event });
  }
}

function describe({ stage, partition, executor }: Task): TaskEvent {
  return { stage: stage.info, partition, executor: executor.info };
}
