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
import { MissingBlock, type Persistence } from '../storage/persistence.ts';
import { evaluate } from './evaluate.ts';
import type { Plans } from './plans.ts';

const RESULT_PART_BYTES = 1024 * 1024;
/** How many batches may pass between a task's operators before the executor turns to other work. */
const BATCHES_PER_TURN = 16;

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
  /** The running tasks that have not been cancelled. */
  readonly #wanted = new Set<number>();

  constructor(
    private readonly host: Host,
    private readonly equipment: Equipment,
  ) {}

  /** Never rejects: whatever goes wrong is in the report. */
  async run(assignment: Assignment): Promise<TaskReport> {
    const { taskId } = assignment;
    const { budget, folder, persistence } = this.equipment;
    const memory = new TaskMemory(budget, this.host.disk, folder, taskId);
    this.#wanted.add(taskId);
    const ending = await this.#compute(assignment, memory).catch((error) => this.#failure(assignment, error));
    this.#wanted.delete(taskId);
    await memory.close();
    return { taskId, shuffleEnds: [], blockChanges: persistence.takeChanges(), ...ending };
  }

  /** The task stops after the batch that it is working on. */
  cancel(taskId: number): void {
    this.#wanted.delete(taskId);
  }

  async #compute({ taskId, stageId, recipe }: Assignment, memory: TaskMemory): Promise<Partial<TaskReport>> {
    const { plans, hdfs, files, fetcher, persistence } = this.equipment;
    const plan = await plans.borrow(stageId, taskId);
    let batches = 0;
    const output = evaluate(decodeRecipe(recipe), {
      taskId,
      plan,
      hdfs,
      memory,
      persistence,
      fetch: (segments) => fetcher.fetch(segments),
      breathe: async () => {
        if (++batches % BATCHES_PER_TURN === 0) await nextTurn(this.host.clock);
        if (!this.#wanted.has(taskId)) throw new Error('The task was cancelled');
      },
    });
    const product = plan.partitioner
      ? { shuffleEnds: await files.write(taskId, output, plan.partitioner) }
      : { result: await this.#sendResult(taskId, output) };
    const updates = plan.takeUpdates();
    plans.giveBack(plan);
    return { ...product, updates };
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
