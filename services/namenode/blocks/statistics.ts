import type { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import type { Answer } from '../../../shared/protocol/protocol.ts';
import type { BlockManager } from './block-manager.ts';

export function blockStatistics({
  repair,
  safeMode,
  topology,
}: BlockManager): Required<Answer<ClientProtocol, 'getFsReplicatedBlockStats'>> {
  const deletions = topology.all().map(({ mailbox }) => mailbox?.deletionCount ?? 0);
  return {
    lowRedundancy: repair.short.size + repair.missing.size,
    highestPriorityLowRedundancyBlocks: repair.atRisk.size,
    badlyDistributedBlocks: repair.onOneRack.size,
    corruptBlocks: repair.corrupt.size,
    missingBlocks: repair.missing.size,
    missingReplOneBlocks: repair.missingUnreplicated.size,
    blocksInFuture: safeMode.bytesInFuture,
    pendingDeletionBlocks: deletions.reduce((sum, count) => sum + count, 0),
  };
}
