import { sleep } from '../../../shared/host/time.ts';
import type { DataNode } from '../context.ts';
import { blockName } from '../storage/replica.ts';
import type { Volume } from '../storage/volume.ts';
import { withReplica } from '../transfer/with-replica.ts';

/** Moves the finalized replicas of a RAM_DISK volume to a disk, where they outlive a power loss. */
export async function keepPersisting(node: DataNode, ramDisk: Volume): Promise<void> {
  while (!ramDisk.isFailed) {
    await sleep(node.host.clock, node.settings.lazyWriteIntervalMs);
    for (const blockId of node.store.blockIdsOn(ramDisk)) await persist(node, blockId);
  }
}

async function persist(node: DataNode, blockId: number): Promise<void> {
  const { host, store, reporter } = node;
  const label = store.get(blockId)?.label;
  if (label?.state !== 'FINALIZED') return;
  const disk = store.volumeWithRoom('DISK', label.committed.length);
  if (!disk) return;
  try {
    await withReplica(node, label, (replica, file) => store.move(replica, file, disk));
    await reporter.changed(blockId);
  } catch (error) {
    host.log.warn({ block: blockName(label), reason: String(error) }, 'Could not persist a replica');
  }
}
