// All that is known about a replica is in its file's name. So one rename changes it atomically,
// and a DataNode starts by listing its folders, without opening a finalized replica.
import type { ReplicaState } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import type { Checksum } from '../../../shared/protocol/hdfs/transfer.ts';

/** A `TEMPORARY` replica is a copy that is still arriving. Nobody else knows of it, and a restart drops it. */
export type State = ReplicaState | 'TEMPORARY';

/**
 * A replica's first `length` bytes. While a replica grows, the CRC of its last chunk is overwritten in place,
 * so a length is only of use together with the CRC that the last chunk had at that length.
 */
export type Extent = Readonly<{ length: number; lastCrc: number }>;

export const EMPTY_EXTENT: Extent = { length: 0, lastCrc: 0 };

export type Label = Readonly<{
  blockId: number;
  generationStamp: number;
  state: State;
  checksum: Checksum;
  /** What the file held when it got this name. An unfinished replica may have grown since. */
  committed: Extent;
}>;

const SUFFIXES: Record<State, string> = {
  FINALIZED: 'final',
  BEING_WRITTEN: 'open',
  WAITING_FOR_RECOVERY: 'open',
  UNDER_RECOVERY: 'open',
  TEMPORARY: 'temp',
};

const STATES_AFTER_RESTART: Partial<Record<string, State>> = {
  final: 'FINALIZED',
  open: 'WAITING_FOR_RECOVERY',
  temp: 'TEMPORARY',
};

const FILE_NAME = /^blk_(-?\d+)_(\d+)_(\d+)_([\da-f]+)_(NULL|CRC32C?)_(\d+)\.(\w+)$/;

/** For example `blk_1073741825_1001_4096_8a9136aa_CRC32C_512.final`. */
export function fileName({ blockId, generationStamp, state, checksum, committed }: Label): string {
  const extent = `${committed.length}_${committed.lastCrc.toString(16)}`;
  const format = `${checksum.type.replace('CHECKSUM_', '')}_${checksum.bytesPerChecksum}`;
  return `blk_${blockId}_${generationStamp}_${extent}_${format}.${SUFFIXES[state]}`;
}

/** Undefined for a file that is not a replica. */
export function parseFileName(name: string): Label | undefined {
  const [, blockId, stamp, length, crc = '', type, bytesPerChecksum, suffix = ''] =
    FILE_NAME.exec(name) ?? [];
  const state = STATES_AFTER_RESTART[suffix];
  if (state === undefined) return undefined;
  return {
    blockId: Number(blockId),
    generationStamp: Number(stamp),
    state,
    checksum: { type: `CHECKSUM_${type}` as Checksum['type'], bytesPerChecksum: Number(bytesPerChecksum) },
    committed: { length: Number(length), lastCrc: Number.parseInt(crc, 16) },
  };
}
