import { inspect } from 'node:util';
import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { Host } from '../../../shared/host/host.ts';
import { nextTurn } from '../../../shared/host/time.ts';
import type { RpcClient } from '../../../shared/rpc/client.ts';
import { ByteQueue } from '../../../shared/util/byte-queue.ts';
import type { CodeUnpacker } from '../code.ts';
import type { MemoryBudget } from '../memory/budget.ts';
import { TaskMemory } from '../memory/task-memory.ts';
import type { Batches, StagePlan } from '../plan.ts';
import { type Assignment, decodeRecipe, type ExecutorProtocol, type TaskReport } from '../protocol.ts';
import { encodeRecords } from '../records/codec.ts';
import type { ShuffleFiles } from '../shuffle/files.ts';
import { FetchFailure, type ShuffleFetcher } from '../shuffle/service.ts';
import { evaluate } from './evaluate.ts';
import { LoadedPlan } from './loaded-plan.ts';

const RESULT_PART_BYTES = 1024 * 1024;
const PLANS_KEPT = 16;
/** How many batches may pass between a task's operators before the executor turns to other work. */
const BATCHES_PER_TURN = 16;

export type Equipment = Readonly<{
  driver: RpcClient<typeof ExecutorProtocol>;
  unpacker: CodeUnpacker;
  hdfs: HdfsClient;
  files: ShuffleFiles;
  fetcher: ShuffleFetcher;
  budget: MemoryBudget;
  /** For spills. */
  folder: string;
}>;

export class TaskRunner {
  /** By stage id, oldest first. */
  readonly #plans = new Map<number, LoadedPlan>();
  /** The running tasks that have not been cancelled. */
  readonly #wanted = new Set<number>();

  constructor(
    private readonly host: Host,
    private readonly equipment: Equipment,
  ) {}

  /** Never rejects: whatever goes wrong is in the report. */
  async run(assignment: Assignment): Promise<TaskReport> {
    const { taskId, stageId, partition } = assignment;
    const memory = new TaskMemory(this.equipment.budget, this.host.disk, this.equipment.folder, taskId);
    this.#wanted.add(taskId);
    try {
      return { taskId, shuffleEnds: [], ...(await this.#compute(assignment, memory)) };
    } catch (err) {
      this.host.log.warn({ err, stageId, partition }, 'task failed');
      if (err instanceof FetchFailure) {
        return { taskId, shuffleEnds: [], failure: err.message, sourceTaskId: err.segment.taskId };
      }
      return { taskId, shuffleEnds: [], failure: inspect(err) };
    } finally {
      this.#wanted.delete(taskId);
      await memory.close();
    }
  }

  /** The task stops after the batch that it is working on. */
  cancel(taskId: number): void {
    this.#wanted.delete(taskId);
  }

  async #compute(
    assignment: Assignment,
    memory: TaskMemory,
  ): Promise<{ result: Buffer } | { shuffleEnds: number[] }> {
    const { taskId, stageId, recipe } = assignment;
    const { hdfs, files, fetcher } = this.equipment;
    const plan = this.#plans.get(stageId) ?? (await this.#loadPlan(assignment));
    let batches = 0;
    const output = evaluate(decodeRecipe(recipe), {
      taskId,
      plan,
      hdfs,
      memory,
      fetch: (segments) => fetcher.fetch(segments),
      breathe: async () => {
        if (++batches % BATCHES_PER_TURN === 0) await nextTurn(this.host.clock);
        if (!this.#wanted.has(taskId)) throw new Error('The task was cancelled');
      },
    });
    if (plan.partitioner) return { shuffleEnds: await files.write(taskId, output, plan.partitioner) };
    return { result: await this.#sendResult(taskId, output) };
  }

  async #loadPlan({ taskId, stageId }: Assignment): Promise<LoadedPlan> {
    const { driver, unpacker } = this.equipment;
    const { plan: packed } = await driver.call('getPlan', { taskId });
    const plan = new LoadedPlan(stageId, (await unpacker.unpack(packed)) as StagePlan);
    this.#plans.set(stageId, plan);
    const [oldest = stageId] = this.#plans.keys();
    if (this.#plans.size > PLANS_KEPT) this.#plans.delete(oldest);
    return plan;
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
