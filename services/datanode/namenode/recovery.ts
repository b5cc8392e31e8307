import { verifyChecksums } from '../../../shared/hdfs/transfer/checksums.ts';
import type { DatanodeProtocol, RecoveryStep } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import type { Argument } from '../../../shared/protocol/protocol.ts';
import { invariant } from '../../../shared/util/errors.ts';
import type { DataNode } from '../context.ts';
import type { BlockVersion, Replica } from '../storage/replica.ts';
import { prefixOf, readPackets } from '../storage/replica-reader.ts';
import { withReplica } from '../transfer/with-replica.ts';

/** This node's part in a block's recovery. Never rejects. */
export async function takeRecoveryStep(
  node: DataNode,
  step: RecoveryStep,
): Promise<Argument<DatanodeProtocol, 'reportRecovery'>> {
  const { blockId, recoveryId } = step;
  try {
    const replica = await carryOut(node, step);
    if (!replica) return { blockId, recoveryId };
    const { label, stored, volume } = replica;
    invariant(label.state !== 'TEMPORARY', 'a copy that is still arriving takes no part in a recovery');
    const report = { ...label, state: label.state, numBytes: stored.length };
    return { blockId, recoveryId, storageId: volume.storageId, replica: report };
  } catch (error) {
    node.host.log.warn({ ...step, reason: String(error) }, 'Could not recover a replica');
    return { blockId, recoveryId, failed: true };
  }
}

async function carryOut(
  node: DataNode,
  { blockId, recoveryId, length, copyId }: RecoveryStep,
): Promise<Replica | undefined> {
  if (length === undefined) return node.store.freeze(blockId, recoveryId);
  if (copyId === undefined) {
    const replica = await node.store.cut(blockId, recoveryId, length);
    // A report from before the cut may still be on its way, and must not have the last word.
    void node.reporter.changed(blockId);
    return replica;
  }
  await copyPrefix(node, blockId, length, { blockId: copyId, generationStamp: recoveryId });
  return node.store.find({ blockId: copyId, generationStamp: recoveryId });
}

function copyPrefix(node: DataNode, sourceId: number, length: number, copy: BlockVersion): Promise<void> {
  const { store } = node;
  return withReplica(
    node,
    { blockId: sourceId, generationStamp: 0 },
    async ({ volume, acknowledged }, file) => {
      const { checksum } = file;
      const extent = await prefixOf(file, acknowledged, length);
      const { storageId, type: storageType } = volume;
      const writer = await store.create({ ...copy, state: 'TEMPORARY', checksum, storageId, storageType });
      try {
        for await (const packet of readPackets(file, extent, 0, length)) {
          verifyChecksums(checksum, packet);
          writer.append(packet, checksum);
          await writer.flushed;
        }
        await store.commit(writer, 'FINALIZED', extent, true);
      } finally {
        await store.release(writer);
      }
    },
  );
}
