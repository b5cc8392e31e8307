import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { Batches } from '../plan.ts';
import { typeName } from '../records/exact.ts';

export async function* saveText(input: Batches, hdfs: HdfsClient, folder: string, taskId: number): Batches {
  // Writing would make the folder anew, and nobody would remove it.
  if (!(await hdfs.exists(folder))) throw new Error(`${folder} has been removed`);
  const path = `${folder}/task-${taskId}`;
  await hdfs.writeFile(path, asText(input));
  yield [path];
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
