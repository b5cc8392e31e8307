import type { Request } from '../../../shared/protocol/protocol.ts';
import { type Caller, type Service, service } from '../../../shared/rpc/service.ts';
import { invariant } from '../../../shared/util/errors.ts';
import type { BlockId } from '../plan.ts';
import {
  type Assignment,
  ExecutorProtocol,
  encodeRecipe,
  type Notice,
  type TaskReport,
} from '../protocol.ts';
import type { Executor, Launch, Outcome, Task } from '../scheduler/types.ts';
import { dismissed, Mailbox } from './mailbox.ts';

const MAX_INLINE_RECIPE_BYTES = 256 * 1024;
const CLOSED_REASON =
  "its connection closed. If it crashed or ran out of memory, its container's log says so.";

type RunningTask = {
  readonly task: Task;
  readonly recipe: Buffer;
  readonly result: Buffer[];
  resultBytes: number;
};

type Link = Readonly<{
  executor: Executor;
  caller: Caller;
  running: Map<number, RunningTask>;
  hands: Mailbox<{ assignments: Assignment[] }>;
  notices: Mailbox<Notice>;
}>;

export interface ExecutorObserver {
  added(executor: Executor): void;
  /** `executor` is undefined for a container that ended before it could register. */
  lost(id: string, reason: string, executor: Executor | undefined): void;
  /** Comes before `taskEnded`, with the size of all that the task has returned so far. */
  resultGrew(task: Task, sizeBytes: number): void;
  blockChanged(block: BlockId, executor: Executor, isHeld: boolean): void;
  taskEnded(task: Task, outcome: Outcome): void;
}

/** The driver's side of its connections to executors. */
export class ExecutorLinks {
  readonly #byId = new Map<string, Link>();
  readonly #byCaller = new Map<Caller, Link>();
  readonly #writtenOff = new Set<string>();
  #attempt = 0;

  readonly service: Service = service(ExecutorProtocol, {
    register: (registration, { caller }) => {
      this.#register(registration, caller);
      return {};
    },
    nextHand: ({ reports }, { caller }) => {
      for (const report of reports) this.#takeReport(this.#linkOf(caller), report);
      return this.#linkOf(caller).hands.take();
    },
    report: ({ reports }, { caller }) => {
      for (const report of reports) this.#takeReport(this.#linkOf(caller), report);
      return {};
    },
    getRecipe: ({ taskId }, { caller }) => ({ recipe: runningTask(this.#linkOf(caller), taskId).recipe }),
    nextNotice: (_, { caller }) => this.#linkOf(caller).notices.take(),
    resign: ({ reason }, { caller }) => {
      this.writeOff(this.#linkOf(caller).executor.info.id, reason);
      return {};
    },
    getPlan: ({ taskId }, { caller }) => ({
      plan: runningTask(this.#linkOf(caller), taskId).task.stage.plan,
    }),
    sendResult: ({ taskId, part }, { caller }) => {
      this.#addResult(runningTask(this.#linkOf(caller), taskId), part);
      return {};
    },
  });

  constructor(
    private readonly cores: number,
    private readonly observer: ExecutorObserver,
  ) {}

  get count(): number {
    return this.#byId.size;
  }

  launch(executor: Executor, hand: readonly Launch[]): void {
    const link = this.#byId.get(executor.info.id);
    link?.hands.post({ assignments: hand.map((launch) => assign(link, launch)) });
  }

  tell(executor: Executor, notice: Notice): void {
    this.#byId.get(executor.info.id)?.notices.post(notice);
  }

  tellAll(notice: Notice): void {
    for (const { notices } of this.#byId.values()) notices.post(notice);
  }

  /** YARN kills the containers of earlier attempts, and tells the new ApplicationMaster nothing of them. */
  beginAttempt(attempt: number): void {
    this.#attempt = attempt;
    for (const id of this.#byId.keys()) this.writeOff(id, 'its ApplicationMaster was lost');
  }

  /** The news may come twice: as a closed connection, and from YARN. */
  writeOff(id: string, reason: string): void {
    if (this.#writtenOff.has(id)) return;
    const executor = this.#byId.get(id)?.executor;
    this.dismiss(id);
    this.observer.lost(id, reason, executor);
  }

  /** Makes the executor exit, which is then no news. */
  dismiss(id: string): void {
    this.#writtenOff.add(id);
    const link = this.#byId.get(id);
    if (!link) return;
    this.#byId.delete(id);
    this.#byCaller.delete(link.caller);
    link.hands.dismiss();
    link.notices.dismiss();
  }

  #register(
    { id, attempt, host, port, pid }: Request<typeof ExecutorProtocol, 'register'>,
    caller: Caller,
  ): void {
    if (attempt < this.#attempt || this.#writtenOff.has(id)) throw dismissed();
    const executor = { info: { id, host, pid, cores: this.cores }, address: { host, port } };
    const link: Link = {
      executor,
      caller,
      running: new Map(),
      hands: new Mailbox(),
      notices: new Mailbox(),
    };
    this.#byId.set(id, link);
    this.#byCaller.set(caller, link);
    void caller.disconnected.then(() => this.writeOff(id, CLOSED_REASON));
    this.observer.added(executor);
  }

  #takeReport(link: Link, report: TaskReport): void {
    const running = runningTask(link, report.taskId);
    link.running.delete(report.taskId);
    for (const { block, executorId, isHeld } of report.blockChanges) {
      const holder = this.#byId.get(executorId);
      if (holder) this.observer.blockChanged(block, holder.executor, isHeld);
    }
    if (report.result) this.#addResult(running, report.result);
    this.observer.taskEnded(running.task, outcomeOf(report, running.result));
  }

  #addResult(running: RunningTask, part: Buffer): void {
    running.result.push(part);
    running.resultBytes += part.length;
    this.observer.resultGrew(running.task, running.resultBytes);
  }

  #linkOf(caller: Caller): Link {
    const link = this.#byCaller.get(caller);
    if (!link) throw dismissed();
    return link;
  }
}

function assign(link: Link, launch: Launch): Assignment {
  const { task } = launch;
  const recipe = encodeRecipe(launch.recipe);
  link.running.set(task.id, { task, recipe, result: [], resultBytes: 0 });
  return {
    taskId: task.id,
    stageId: task.stage.info.id,
    partition: task.partition,
    recipe: recipe.length <= MAX_INLINE_RECIPE_BYTES ? recipe : undefined,
  };
}

function runningTask(link: Link, taskId: number): RunningTask {
  const running = link.running.get(taskId);
  invariant(running, 'an executor spoke of a task that it was not given');
  return running;
}

function outcomeOf(report: TaskReport, encoded: Buffer[]): Outcome {
  const { failure: reason, sourceTaskId, wasMisled, result, shuffleEnds: ends, updates, durationMs } = report;
  if (report.wasDeclined) return { kind: 'declined' };
  if (reason === undefined)
    return result
      ? { kind: 'returned', encoded, updates, durationMs }
      : { kind: 'shuffled', ends, updates, durationMs };
  if (sourceTaskId !== undefined) return { kind: 'fetchFailed', sourceTaskId, reason };
  return { kind: wasMisled ? 'misled' : 'failed', reason };
}
