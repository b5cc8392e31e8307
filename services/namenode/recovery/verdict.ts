import type { ReplicaReport } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import type { BlockFields } from '../state/block.ts';

/** What one DataNode has of a block whose writer has been shut out. */
export type Finding = Readonly<{ nodeUuid: string; replica: ReplicaReport | undefined }>;

/** Whether the replica can have had a part in the block's latest pipeline. */
export function isUsable(block: BlockFields, { generationStamp, numBytes, state }: ReplicaReport): boolean {
  if (generationStamp !== block.generationStamp) return generationStamp > block.generationStamp;
  // The Go and Rust clients append under the old stamp, so only its length shows that a replica missed that.
  return state !== 'FINALIZED' || numBytes >= block.numBytes;
}

/**
 * The length that the block is to be closed with. Zero if it holds nothing, and undefined while the nodes that
 * have not answered may hold flushed bytes that the others lack. `members` is its pipeline, as far as is known.
 * Once it `hasWaited`, the bytes that outlived a crash will do, though a power loss may have taken some.
 */
export function recoveredLength(
  block: BlockFields,
  members: readonly string[],
  findings: readonly Finding[],
  hasWaited: boolean,
): number | undefined {
  const usable = findings.flatMap(({ nodeUuid, replica }) =>
    replica && isUsable(block, replica) ? [{ nodeUuid, ...replica }] : [],
  );
  const lengthsOf = (wanted: ReplicaReport['state']): number[] =>
    usable.filter(({ state }) => state === wanted).map(({ numBytes }) => numBytes);

  // A node that stayed up has all that was acknowledged, so the shortest will do and all of them can be kept.
  // One that crashed is sure of only what was synced, so there the longest is best.
  const intact = lengthsOf('BEING_WRITTEN');
  const unfinished = intact.length > 0 ? [Math.min(...intact)] : lengthsOf('WAITING_FOR_RECOVERY');
  const length = Math.max(0, ...lengthsOf('FINALIZED'), ...unfinished);

  if (members.length === 0) return length > 0 || block.numBytes === 0 ? length : undefined;
  const hasHeardAll = members.every((uuid) => findings.some(({ nodeUuid }) => nodeUuid === uuid));
  const hasWitness = usable.some(
    ({ nodeUuid, generationStamp, numBytes, state }) =>
      (members.includes(nodeUuid) || generationStamp > block.generationStamp) &&
      (state === 'BEING_WRITTEN' || (numBytes > 0 && (state === 'FINALIZED' || hasWaited))),
  );
  return hasHeardAll || hasWitness ? length : undefined;
}
