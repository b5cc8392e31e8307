import { inspect } from 'node:util';
import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { Host } from '../../../shared/host/host.ts';
import { nextTurn } from '../../../shared/host/time.ts';
import type { RpcClient } from '../../../shared/rpc/client.ts';
import { ByteQueue } from '../../../shared/util/byte-queue.ts';
import type { MemoryBudget } from '../memory/budget.ts';
import { TaskMemory } from '../memory/task-memory.ts';
import type { Batches } from '../plan.ts';
import { type Assignment, decodeRecipe, type ExecutorProtocol, type TaskReport } from '../protocol.ts';
import { encodeRecords } from '../records/codec.ts';
import type { ShuffleFiles } from '../shuffle/files.ts';
import { FetchFailure, type ShuffleFetcher } from '../shuffle/service.ts';
import { MissingBlock, type Persistence, type Storing } from '../storage/persistence.ts';
import { evaluate } from './evaluate.ts';
import type { Plans } from './plans.ts';

const RESULT_PART_BYTES = 1024 * 1024;
/** How many batches may pass between a task's operators before the executor turns to other work. */
const BATCHES_PER_TURN = 16;
/** A hand's tasks were thought to be short. After this long, those that wait are better off on another core. */
const HAND_PATIENCE_MS = 50;

export type Equipment = Readonly<{
  driver: RpcClient<typeof ExecutorProtocol>;
  plans: Plans;
  hdfs: HdfsClient;
  files: ShuffleFiles;
  fetcher: ShuffleFetcher;
  persistence: Persistence;
  budget: MemoryBudget;
  /** For spills. */
  folder: string;
}>;

export class TaskRunner {
  /** The tasks in hand that have not been cancelled. */
  readonly #wanted = new Set<number>();

  constructor(
    private readonly host: Host,
    private readonly equipment: Equipment,
  ) {}

  /** Runs a hand's tasks in order, and gives the reports that the driver has yet to get. Never rejects. */
  async play(hand: readonly Assignment[]): Promise<TaskReport[]> {
    const { clock } = this.host;
    const waiting = [...hand];
    const reports: TaskReport[] = [];
    const dueMs = clock.monotonicMs() + HAND_PATIENCE_MS;
    const overdue = clock.after(HAND_PATIENCE_MS, () => {
      const early = [...reports.splice(0), ...waiting.splice(0).map((task) => this.#decline(task))];
      // If the driver has gone, the executor's other calls say so.
      if (early.length > 0) this.equipment.driver.call('report', { reports: early }).catch(() => {});
    });
    for (const { taskId } of hand) this.#wanted.add(taskId);
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      // Tasks that never wait for anything give the timer no turn.
      const isLate = next !== hand[0] && clock.monotonicMs() > dueMs;
      const report = isLate || !this.#wanted.has(next.taskId) ? this.#decline(next) : await this.#run(next);
      reports.push(report);
    }
    overdue.cancel();
    return reports;
  }

  /** The task stops after the batch that it is working on. */
  cancel(taskId: number): void {
    this.#wanted.delete(taskId);
  }

  #decline({ taskId }: Assignment): TaskReport {
    this.#wanted.delete(taskId);
    return { taskId, durationMs: 0, shuffleEnds: [], blockChanges: [], wasDeclined: true };
  }

  async #run(assignment: Assignment): Promise<TaskReport> {
    const { taskId } = assignment;
    const { clock, disk } = this.host;
    const { budget, folder, persistence } = this.equipment;
    const startMs = clock.monotonicMs();
    const memory = new TaskMemory(budget, disk, folder, taskId);
    const ending = await this.#compute(assignment, memory).catch((error) => this.#failure(assignment, error));
    this.#wanted.delete(taskId);
    await memory.close();
    const durationMs = Math.round(clock.monotonicMs() - startMs);
    return { taskId, durationMs, shuffleEnds: [], blockChanges: persistence.takeChanges(), ...ending };
  }

  async #compute({ taskId, stageId, recipe }: Assignment, memory: TaskMemory): Promise<Partial<TaskReport>> {
    const { driver, plans, hdfs, files, fetcher, persistence } = this.equipment;
    recipe ??= (await driver.call('getRecipe', { taskId })).recipe;
    const plan = await plans.borrow(stageId, taskId);
    const stored: Storing[] = [];
    let batches = 0;
    const output = evaluate(decodeRecipe(recipe), {
      taskId,
      plan,
      hdfs,
      memory,
      persistence,
      stored,
      fetch: (segments) => fetcher.fetch(segments),
      breathe: async () => {
        if (++batches % BATCHES_PER_TURN === 0) await nextTurn(this.host.clock);
        if (!this.#wanted.has(taskId)) throw new Error('The task was cancelled');
      },
    });
    try {
      const product = plan.partitioner
        ? { shuffleEnds: await files.write(taskId, output, plan.partitioner, memory) }
        : { result: await this.#sendResult(taskId, output) };
      const updates = plan.takeUpdates();
      plans.giveBack(plan);
      return { ...product, updates };
    } catch (error) {
      // Its additions to accumulators are lost, so the next attempt must compute those partitions, not read them.
      if (plan.takeUpdates()) await Promise.all(stored.map((storing) => persistence.retract(storing)));
      throw error;
    }
  }

  #failure({ stageId, partition }: Assignment, err: unknown): Partial<TaskReport> {
    this.host.log.warn({ err, stageId, partition }, 'task failed');
    if (err instanceof FetchFailure) return { failure: err.message, sourceTaskId: err.segment.taskId };
    if (err instanceof MissingBlock) return { failure: err.message, wasMisled: true };
    return { failure: inspect(err) };
  }

  /** Returns the last bytes, which travel with the report. For most tasks that is all of them. */
  async #sendResult(taskId: number, output: Batches): Promise<Buffer> {
    const unsent = new ByteQueue();
    for await (const batch of output) {
      unsent.push(encodeRecords(batch));
      while (unsent.length > RESULT_PART_BYTES) {
        await this.equipment.driver.call('sendResult', { taskId, part: unsent.take(RESULT_PART_BYTES) });
      }
    }
    return unsent.take(unsent.length);
  }
}
