// Cuts text files into the partitions that Spark would make of them.
import { constants } from 'node:buffer';
import { codecOfFile } from '../../../shared/formats/codecs.ts';
import type { BlockLocation, FileStatus } from '../../../shared/hdfs/index.ts';
import type { Dataset } from '../dataset.ts';
import type { Recipe, Split } from '../plan.ts';
import { itemAt, sourced } from './dataset.ts';
import type { Engine } from './engine.ts';
import { type InputFile, inputFiles } from './input-files.ts';

/** The last split may be this much larger than the others, to spare a tiny one. */
const SPLIT_SLOP = 1.1;
/** A record is held several times over: as it arrives, as one buffer, and as a string of two bytes a character. */
const RECORDS_PER_EXECUTOR = 8;

/** `block` is the one that its task should run near. */
type InputPartition = Readonly<{ recipe: Recipe; sizeBytes: number; block: BlockLocation | undefined }>;

export async function textInput(engine: Engine, paths: string, minPartitions: number): Promise<Dataset> {
  const files = await inputFiles(engine.hdfs, paths);
  const goalBytes = Math.floor(totalBytes(files) / minPartitions);
  const maxRecordBytes = maxRecordBytesOf(engine);
  const partitions = files.flatMap((file) =>
    splitsOf(file, goalBytes).map(
      (split): InputPartition => ({
        recipe: { kind: 'text', split, maxRecordBytes },
        sizeBytes: split.end - split.start,
        block: blockAt(file.blocks, file.blockSizeBytes, (split.start + split.end) / 2),
      }),
    ),
  );
  return inputOf(engine, 'textFile', partitions);
}

export async function wholeTextInput(engine: Engine, paths: string, minPartitions: number): Promise<Dataset> {
  const files = await inputFiles(engine.hdfs, paths);
  const maxRecordBytes = maxRecordBytesOf(engine);
  const partitions = groupsOf(files, Math.ceil(totalBytes(files) / minPartitions)).map(
    (group): InputPartition => ({
      recipe: { kind: 'wholeTexts', paths: group.map(({ path }) => path), maxRecordBytes },
      sizeBytes: totalBytes(group),
      block: group[0]?.blocks[0],
    }),
  );
  return inputOf(engine, 'wholeTextFiles', partitions);
}

function inputOf(engine: Engine, name: string, partitions: readonly InputPartition[]): Dataset {
  for (const { block, sizeBytes } of partitions) engine.expectRead(block?.replicas ?? [], sizeBytes);
  return sourced(
    engine,
    { name, partitionCount: partitions.length },
    {
      recipeOf: (index) => itemAt(partitions, index).recipe,
      hostsOf: (index) => itemAt(partitions, index).block?.replicas.map(({ host }) => host) ?? [],
      sizeOf: (index) => itemAt(partitions, index).sizeBytes,
    },
  );
}

/** A split for each block, or smaller ones where `goalBytes` asks for that. A compressed file can't be split. */
export function splitsOf(
  file: Pick<FileStatus, 'path' | 'sizeBytes' | 'blockSizeBytes'>,
  goalBytes: number,
): Split[] {
  const { path, sizeBytes, blockSizeBytes } = file;
  if (sizeBytes === 0) return [];
  if (codecOfFile(path)) return [{ path, start: 0, end: sizeBytes }];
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

/** A group is closed once it has reached the goal. */
function groupsOf(files: readonly InputFile[], goalBytes: number): InputFile[][] {
  const groups: InputFile[][] = [];
  let missingBytes = 0;
  for (const file of files) {
    if (missingBytes <= 0) {
      groups.push([]);
      missingBytes = Math.max(goalBytes, 1);
    }
    groups.at(-1)?.push(file);
    missingBytes -= file.sizeBytes;
  }
  return groups;
}

function totalBytes(files: readonly InputFile[]): number {
  return files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
}

function maxRecordBytesOf({ settings }: Engine): number {
  return Math.min((settings.executorMemoryMb * 2 ** 20) / RECORDS_PER_EXECUTOR, constants.MAX_STRING_LENGTH);
}
