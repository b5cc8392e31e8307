import { DatanodeProtocol, type StorageReplicas } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import {
  InconsistentFSStateException,
  UnregisteredNodeException,
} from '../../../shared/protocol/hdfs/exceptions.ts';
import { type Service, service } from '../../../shared/rpc/service.ts';
import type { NameNode } from '../namenode.ts';
import type { Session } from './sessions.ts';

export function dataNodeService(nameNode: NameNode): Service {
  const { settings, state, sessions, replicas, repair, copier, safeMode, leaseRecovery, epoch } = nameNode;

  return service(DatanodeProtocol, {
    register({ id, rack, storages, clusterId: theirs }, { caller }) {
      const { clusterId, poolId } = state.identity.current;
      // All of its blocks would look like the remains of deleted files.
      if (theirs !== undefined && theirs !== clusterId) {
        throw InconsistentFSStateException(
          `Incompatible clusterIDs: ${caller.user} holds blocks of ${theirs}, and this NameNode serves ${clusterId}`,
        );
      }
      const node = sessions.open(caller, id, rack);
      node.updateStorages(storages);
      void caller.disconnected.then(() => leaseRecovery.nodeLost(node));
      return { clusterId, poolId, epoch, heartbeatIntervalMs: settings.heartbeatIntervalMs };
    },

    async heartbeat({ storages, transferCount }, { caller }) {
      const { node, mailbox } = sessions.resume(caller);
      const full = [...node.storages.values()]
        .filter(({ remainingBytes }) => remainingBytes < settings.blockSizeBytes)
        .map((storage) => ({ storage, roomBefore: storage.remainingBytes }));
      node.updateStorages(storages);
      node.transferCount = transferCount;
      if (full.some(({ storage, roomBefore }) => storage.remainingBytes > roomBefore))
        repair.retryShortBlocks();

      await (safeMode.isOn
        ? safeMode.wait(settings.heartbeatIntervalMs)
        : mailbox.wait(settings.heartbeatIntervalMs));
      return safeMode.isOn || node.mailbox !== mailbox ? { epoch } : { epoch, ...mailbox.take() };
    },

    reportReplicas(report, { caller }) {
      const session = sessions.resume(caller);
      const { node, mailbox } = session;
      const corruptIds = new Set(report.corruptBlockIds);
      for (const listed of report.storages) takeReplicas(nameNode, session, listed, corruptIds);
      for (const blockId of report.deletedBlockIds) {
        mailbox.deletionEnded(blockId);
        replicas.forget(blockId, node);
      }
      for (const blockId of corruptIds) replicas.markCorrupt(blockId, node);
      for (const blockId of report.failedCopyBlockIds) copier.failed(blockId, node);
      if (report.endsFullReport) sessions.fullyReported(node);
      safeMode.leaveIfSafe();
      if (report.endsFullReport) leaseRecovery.retryAll();
      return {};
    },

    reportRecovery(outcome, { caller }) {
      leaseRecovery.answered(sessions.resume(caller).node, outcome);
      return {};
    },
  });
}

function takeReplicas(
  { state, topology, replicas, repair, copier, safeMode }: NameNode,
  { node, mailbox }: Session,
  { storageId, replicas: reports }: StorageReplicas,
  corruptIds: ReadonlySet<number>,
): void {
  const storage = node.storages.get(storageId);
  if (!storage) throw UnregisteredNodeException(`${node.name} has not registered its storage ${storageId}`);
  for (const report of reports) {
    const { blockId, generationStamp } = report;
    // The report crossed our command on the wire.
    if (mailbox.isDeleting(blockId, generationStamp)) continue;
    mailbox.deletionEnded(blockId);
    const block = state.blocks.get(blockId);
    if (block) {
      const replaced = topology.byUuid.get(report.replacedUuid ?? '');
      repair.replacing(replaced, () => replicas.record(block, storage, report, corruptIds.has(blockId)));
      if (report.state === 'FINALIZED') copier.arrived(block, node);
    } else if (blockId <= state.identity.current.lastBlockId) {
      mailbox.delete(blockId, generationStamp);
    } else {
      safeMode.holdFor({ node, report });
    }
  }
}
