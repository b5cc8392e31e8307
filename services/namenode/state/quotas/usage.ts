import { NO_POLICY_ID, policyWithId, wantedTypes } from '../../../../shared/hdfs/storage-policy.ts';
import type { StorageType } from '../../../../shared/protocol/hdfs/types.ts';
import type { Block } from '../block.ts';
import type { File } from '../inode.ts';

const NOTHING = {
  files: 0,
  directories: 0,
  lengthBytes: 0,
  /** Of all replicas. */
  spaceBytes: 0,
  // Space whose type a folder further up decides. A policy names one type for a block's first replica and
  // one for the others, so these two sums are enough to give a whole tree another policy without a walk.
  untypedFirstBytes: 0,
  untypedOtherBytes: 0,
};
const NO_TYPED_BYTES: Record<StorageType, number> = {
  RAM_DISK: 0,
  SSD: 0,
  DISK: 0,
  ARCHIVE: 0,
  PROVIDED: 0,
  NVDIMM: 0,
};

/** What a tree takes up, or a change in that. */
export type Usage = Readonly<typeof NOTHING & typeof NO_TYPED_BYTES>;

export const NO_USAGE: Usage = { ...NOTHING, ...NO_TYPED_BYTES };
const COUNTERS = Object.keys(NO_USAGE) as (keyof Usage)[];

export function plus(a: Usage, b: Usage, factor = 1): Usage {
  const sum = { ...a };
  for (const counter of COUNTERS) sum[counter] += factor * b[counter];
  return sum;
}

export function minus(a: Usage, b: Usage): Usage {
  return plus(a, b, -1);
}

export function isNothing(usage: Usage): boolean {
  return COUNTERS.every((counter) => usage[counter] === 0);
}

export function usageOfNames(files: number, directories: number): Usage {
  return { ...NO_USAGE, files, directories };
}

export function usageOfReplicas(sizeBytes: number, replication: number): Usage {
  return {
    ...NO_USAGE,
    spaceBytes: sizeBytes * replication,
    untypedFirstBytes: sizeBytes,
    untypedOtherBytes: sizeBytes * (replication - 1),
  };
}

/** A block that is being written counts as full, which reserves the room for it. */
export function chargedBytes({ state, numBytes, file }: Block): number {
  return state === 'complete' || state === 'committed' ? numBytes : file.blockSizeBytes;
}

export function usageOfFile({ blocks, replication, lengthBytes }: File): Usage {
  const sizeBytes = blocks.reduce((sum, block) => sum + chargedBytes(block), 0);
  return { ...usageOfReplicas(sizeBytes, replication), files: 1, lengthBytes };
}

/** Gives the policy's types to the space that has none yet. */
export function underPolicy(usage: Usage, policyId = NO_POLICY_ID): Usage {
  if (policyId === NO_POLICY_ID) return usage;
  const typed = { ...usage, untypedFirstBytes: 0, untypedOtherBytes: 0 };
  for (const [replica, type] of wantedTypes(policyWithId(policyId), 2).entries()) {
    typed[type] += replica === 0 ? usage.untypedFirstBytes : usage.untypedOtherBytes;
  }
  return typed;
}

/** What counts toward a name quota. */
export function namesOf({ files, directories }: Usage): number {
  return files + directories;
}
