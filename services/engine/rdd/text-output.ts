import { posix } from 'node:path';
import { exceptionClass } from '../../../shared/protocol/exceptions.ts';
import type { Dataset } from '../dataset.ts';
import type { SavedFile, Transform } from '../plan.ts';
import { itemAt, transformed } from './dataset.ts';
import type { Engine } from './engine.ts';
import { mapConcurrently } from './map-concurrently.ts';

const FileAlreadyExistsException = exceptionClass('org.apache.hadoop.mapred.FileAlreadyExistsException');

/**
 * The folder appears whole or not at all. Each attempt at a task writes a file of its own, in a hidden folder
 * beside it. The files of the attempts that the scheduler accepted are gathered, and one rename shows them.
 */
export async function saveText(
  engine: Engine,
  dataset: Dataset,
  path: string,
  codec: 'gzip' | undefined,
): Promise<void> {
  if (codec !== undefined && codec !== 'gzip') {
    throw new RangeError(`The only codec of saveAsTextFile is 'gzip', but it got ${codec}`);
  }
  const extension = codec ? '.gz' : '';
  const { hdfs } = engine;
  const target = hdfs.resolve(path);
  if (await hdfs.exists(target)) {
    throw FileAlreadyExistsException(`Output directory ${hdfs.qualify(target)} already exists`);
  }
  const attempts = posix.join(posix.dirname(target), `_temporary-${engine.uniqueName()}`);
  const accepted = posix.join(attempts, 'accepted');
  await hdfs.mkdirs(accepted);
  try {
    const files = await writePartitions(engine, 'saveAsTextFile', dataset, {
      kind: 'save',
      format: codec ?? 'text',
      folder: attempts,
    });
    await mapConcurrently(files, (file, partition) =>
      hdfs.rename(file, posix.join(accepted, `part-${String(partition).padStart(5, '0')}${extension}`)),
    );
    await hdfs.writeFile(posix.join(accepted, '_SUCCESS'), '');
    await hdfs.rename(accepted, target);
  } finally {
    // A hidden leftover must not turn a saved output into an error, nor hide the error that matters.
    await hdfs.delete(attempts, { recursive: true }).catch(() => {});
  }
}

/** Returns a path for each partition. The files of a partition that several tasks wrote are joined. */
export async function writePartitions(
  engine: Engine,
  name: string,
  dataset: Dataset,
  saving: Extract<Transform, { kind: 'save' }>,
): Promise<string[]> {
  const byPartition = Array.from({ length: dataset.partitionCount }, (): SavedFile[] => []);
  for (const file of (await engine.run(name, transformed(engine, name, dataset, saving))) as SavedFile[]) {
    itemAt(byPartition, file.partition).push(file);
  }
  return mapConcurrently(byPartition, async (files) => {
    const [first = itemAt(files, 0).path, ...rest] = files
      .filter(({ isEmpty }) => !isEmpty)
      .map(({ path }) => path);
    if (rest.length > 0) await engine.hdfs.concat(first, rest);
    return first;
  });
}
