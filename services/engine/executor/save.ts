import { gzip } from '../../../shared/formats/codecs.ts';
import type { Batches, SavedFile, Transform } from '../plan.ts';
import { encodeRecords } from '../records/codec.ts';
import { typeName } from '../records/exact.ts';
import type { TaskContext } from './task-context.ts';

export async function* save(
  input: Batches,
  { format, folder }: Extract<Transform, { kind: 'save' }>,
  partition: number,
  { hdfs, taskId }: TaskContext,
): Batches {
  // Writing would make the folder anew, and nobody would remove it.
  if (!(await hdfs.exists(folder))) throw new Error(`${folder} has been removed`);
  const path = `${folder}/task-${taskId}-${partition}`;
  let isEmpty = true;
  async function* contents(): AsyncIterable<Buffer> {
    for await (const batch of input) {
      if (batch.length === 0) continue;
      isEmpty = false;
      yield format === 'records' ? encodeRecords(batch) : Buffer.from(`${batch.map(textOf).join('\n')}\n`);
    }
  }
  await hdfs.writeFile(path, format === 'gzip' ? gzip(contents()) : contents());
  yield [{ partition, path, isEmpty } satisfies SavedFile];
}

/** What `String` gives, unless that would be `[object Object]` with the contents lost. */
function textOf(record: unknown): string {
  if (typeof record !== 'object' || record === null) return String(record);
  if (Array.isArray(record)) return record.map(textOf).join(',');
  if (record.toString && record.toString !== Object.prototype.toString) return String(record);
  throw new TypeError(
    `A value of type ${typeName(record)} has no text form. Map it to a string first, as with JSON.stringify.`,
  );
}
