// Finds a text input's files and cuts them into splits, by the rules of Hadoop's FileInputFormat.
import { hasWildcard } from '../../../shared/hdfs/glob.ts';
import type { BlockLocation, FileStatus, HdfsClient } from '../../../shared/hdfs/index.ts';
import {
  exceptionClass,
  IOException,
  UnsupportedOperationException,
} from '../../../shared/protocol/exceptions.ts';
import type { Dataset } from '../dataset.ts';
import type { Split } from '../plan.ts';
import { itemAt, sourced } from './dataset.ts';
import type { Engine } from './engine.ts';
import { mapInWaves } from './waves.ts';

const InvalidInputException = exceptionClass('org.apache.hadoop.mapred.InvalidInputException');

/** The last split may be this much larger than the others, to spare a tiny one. */
const SPLIT_SLOP = 1.1;
const COMPRESSED = /\.(gz|bz2|deflate|lz4|snappy|zst)$/;
/** A comma separates paths, unless it is between the braces of a pattern. */
const SEPARATOR = /,(?![^{]*})/;

export async function textInput(engine: Engine, paths: string, minPartitions: number): Promise<Dataset> {
  const { hdfs } = engine;
  const files = (await mapInWaves(paths.split(SEPARATOR), (pattern) => filesOf(hdfs, pattern))).flat();
  const goalBytes = Math.floor(files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0) / minPartitions);
  const splitsByFile = await mapInWaves(files, async (file) => {
    const blocks = await hdfs.blockLocations(file.path);
    return splitsOf(file, goalBytes).map((split) => {
      const replicas = blockAt(blocks, file.blockSizeBytes, (split.start + split.end) / 2)?.replicas ?? [];
      engine.expectRead(replicas, split.end - split.start);
      return { split, hosts: replicas.map(({ host }) => host) };
    });
  });
  const splits = splitsByFile.flat();
  return sourced(
    engine,
    { name: 'textFile', partitionCount: splits.length },
    {
      recipeOf: (partition) => ({ kind: 'text', split: itemAt(splits, partition).split }),
      hostsOf: (partition) => itemAt(splits, partition).hosts,
    },
  );
}

/** A split for each block, or smaller ones where `goalBytes` asks for that. An empty file has one split. */
export function splitsOf(
  file: Pick<FileStatus, 'path' | 'sizeBytes' | 'blockSizeBytes'>,
  goalBytes: number,
): Split[] {
  const { path, sizeBytes, blockSizeBytes } = file;
  const splitBytes = Math.max(1, Math.min(goalBytes, blockSizeBytes));
  const splits: Split[] = [];
  let start = 0;
  for (; (sizeBytes - start) / splitBytes > SPLIT_SLOP; start += splitBytes) {
    splits.push({ path, start, end: start + splitBytes });
  }
  return [...splits, { path, start, end: sizeBytes }];
}

/** Blocks are of one size, except in a file that was made by concatenation. */
function blockAt(
  blocks: readonly BlockLocation[],
  usualBytes: number,
  position: number,
): BlockLocation | undefined {
  const holds = (block: BlockLocation): boolean =>
    block.offset <= position && position < block.offset + block.sizeBytes;
  const likely = blocks[Math.floor(position / usualBytes)];
  return likely && holds(likely) ? likely : blocks.find(holds);
}

async function filesOf(hdfs: HdfsClient, pattern: string): Promise<FileStatus[]> {
  const found = await hdfs.glob(pattern);
  if (found.length === 0 && !hasWildcard(pattern)) {
    throw InvalidInputException(`Input path does not exist: ${hdfs.qualify(pattern)}`);
  }
  const matches = found.filter(isVisible);
  if (matches.length === 0)
    throw InvalidInputException(`Input Pattern ${hdfs.qualify(pattern)} matches 0 files`);

  const listings = await mapInWaves(matches, async (match) =>
    match.isDirectory ? hdfs.list(match.path) : [match],
  );
  const files = listings.flat().filter(isVisible);
  for (const { path, isDirectory } of files) {
    if (isDirectory) throw IOException(`Not a file: ${hdfs.qualify(path)}`);
    if (COMPRESSED.test(path))
      throw UnsupportedOperationException(`textFile cannot read compressed files: ${path}`);
  }
  return files;
}

function isVisible({ name }: FileStatus): boolean {
  return !name.startsWith('_') && !name.startsWith('.');
}
