// Finds an input's files, by the rules of Hadoop's FileInputFormat.
import { hasWildcard } from '../../../shared/hdfs/glob.ts';
import type { FileStatus, HdfsClient } from '../../../shared/hdfs/index.ts';
import { exceptionClass, IOException } from '../../../shared/protocol/exceptions.ts';
import { mapConcurrently } from './map-concurrently.ts';

export type InputFile = Required<FileStatus>;

const InvalidInputException = exceptionClass('org.apache.hadoop.mapred.InvalidInputException');

/** A comma separates paths, unless it is between the braces of a pattern. */
const SEPARATOR = /,(?![^{]*})/;
const WITH_BLOCKS = { withBlocks: true };

export async function inputFiles(hdfs: HdfsClient, paths: string): Promise<InputFile[]> {
  const files = await mapConcurrently(paths.split(SEPARATOR), (pattern) => filesOf(hdfs, pattern));
  // A file that was named outright has not come from a listing.
  return mapConcurrently(files.flat(), async (file) => ({
    ...file,
    blocks: file.blocks ?? (await hdfs.blockLocations(file.path)),
  }));
}

async function filesOf(hdfs: HdfsClient, pattern: string): Promise<FileStatus[]> {
  const found = await hdfs.glob(pattern, WITH_BLOCKS);
  if (found.length === 0 && !hasWildcard(pattern)) {
    throw InvalidInputException(`Input path does not exist: ${hdfs.qualify(pattern)}`);
  }
  const matches = found.filter(isVisible);
  if (matches.length === 0)
    throw InvalidInputException(`Input Pattern ${hdfs.qualify(pattern)} matches 0 files`);

  const listings = await mapConcurrently(matches, async (match) =>
    match.isDirectory ? hdfs.list(match.path, WITH_BLOCKS) : [match],
  );
  const files = listings.flat().filter(isVisible);
  const folder = files.find(({ isDirectory }) => isDirectory);
  if (folder) throw IOException(`Not a file: ${hdfs.qualify(folder.path)}`);
  return files;
}

function isVisible({ name }: FileStatus): boolean {
  return !name.startsWith('_') && !name.startsWith('.');
}
