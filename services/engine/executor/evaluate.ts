import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { Batches, Input, Operator, Segment } from '../plan.ts';
import { decodeRecords } from '../records/codec.ts';
import { readLines } from './lines.ts';
import { saveText } from './save-text.ts';
import { runSteps } from './steps.ts';
import { combine, count, limit, sampleKeys, sort } from './transforms.ts';

/** What one attempt at one partition has to work with. */
export interface TaskContext {
  readonly taskId: number;
  readonly partition: number;
  readonly input: Input;
  readonly hdfs: HdfsClient;
  fetch(segments: readonly Segment[]): AsyncIterable<Buffer>;
  /** Awaited between batches. It lets the executor serve its peers, and throws once the task is cancelled. */
  breathe(): Promise<void>;
}

/** The partition's records, computed as they are asked for. */
export function evaluate(operator: Operator, task: TaskContext): Batches {
  if (operator.kind === 'read') return paced(read(task), task);
  const input = evaluate(operator.from, task);
  switch (operator.kind) {
    case 'steps':
      return runSteps(input, operator.steps);
    case 'combine':
      return paced(combine(input, operator.merge), task);
    case 'sort':
      return paced(sort(input, operator.ascending), task);
    case 'limit':
      return limit(input, operator.count);
    case 'count':
      return count(input);
    case 'sampleKeys':
      return sampleKeys(input, operator.size, task.partition);
    case 'saveText':
      return saveText(input, task.hdfs, operator.folder, task.taskId);
  }
}

async function* read({ input, hdfs, fetch }: TaskContext): Batches {
  switch (input.kind) {
    case 'text': {
      const { path, start, end } = input.split;
      return yield* readLines(await hdfs.open(path), start, end);
    }
    case 'records':
      return yield* decodeRecords([input.encoded]);
    case 'shuffle':
      return yield* decodeRecords(fetch(input.segments));
  }
}

async function* paced(batches: Batches, task: TaskContext): Batches {
  for await (const batch of batches) {
    yield batch;
    await task.breathe();
  }
}
