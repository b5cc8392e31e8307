import { ChecksumException } from '../../../shared/hdfs/transfer/checksums.ts';
import { hasCode } from '../../../shared/util/errors.ts';
import type { DataNode } from '../context.ts';
import type { BlockVersion, Replica } from '../storage/replica.ts';
import type { ReplicaFile } from '../storage/replica-file.ts';

/** Opens a replica for reading. If it turns out to be damaged or gone, the NameNode is told. */
export async function withReplica(
  { store, reporter }: DataNode,
  block: BlockVersion,
  read: (replica: Replica, file: ReplicaFile) => Promise<void>,
): Promise<void> {
  const { label } = store.find(block);
  try {
    const { replica, file } = await store.openForReading(block);
    await read(replica, file).finally(() => file.close());
  } catch (error) {
    // A recovery may cut an unfinished replica short under its reader, and that is no damage.
    const wasAtRest = label.state === 'FINALIZED' && store.get(block.blockId)?.label === label;
    if (wasAtRest && (ChecksumException.is(error) || hasCode(error, 'ENOENT') || hasCode(error, 'EIO')))
      reporter.corrupt(block.blockId);
    throw error;
  }
}
