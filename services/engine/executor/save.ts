import type { Batches, Transform } from '../plan.ts';
import { encodeRecords } from '../records/codec.ts';
import { typeName } from '../records/exact.ts';
import type { TaskContext } from './task-context.ts';

export async function* save(
  input: Batches,
  { format, folder }: Extract<Transform, { kind: 'save' }>,
  { hdfs, taskId }: TaskContext,
): Batches {
  // Writing would make the folder anew, and nobody would remove it.
  if (!(await hdfs.exists(folder))) throw new Error(`${folder} has been removed`);
  const path = `${folder}/task-${taskId}`;
  await hdfs.writeFile(path, format === 'text' ? asText(input) : asRecords(input));
  yield [path];
}

async function* asRecords(input: Batches): AsyncIterable<Buffer> {
  for await (const batch of input) yield encodeRecords(batch);
}

async function* asText(input: Batches): AsyncIterable<string> {
  for await (const batch of input) if (batch.length > 0) yield `${batch.map(textOf).join('\n')}\n`;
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
