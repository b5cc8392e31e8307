// The block transfer operations with which the mover and the balancer move a replica.
import { type Decoded, defaulted, message, required, string } from '../schema.ts';
import { BaseHeader } from './transfer.ts';
import { DatanodeInfo, StorageType } from './types.ts';

/** Sent to the node that is to get the replica. */
export const ReplaceBlock = message('hadoop.hdfs.OpReplaceBlockProto', {
  header: required(1, BaseHeader),
  /** The DataNode whose replica the NameNode is then to drop. */
  replacedUuid: required(2, string),
  source: required(3, DatanodeInfo),
  storageType: defaulted(4, StorageType, 'DISK'),
});
export type ReplaceBlock = Decoded<typeof ReplaceBlock>;

/** With this, that node fetches the replica from the source. */
export const CopyBlock = message('hadoop.hdfs.OpCopyBlockProto', { header: required(1, BaseHeader) });
export type CopyBlock = Decoded<typeof CopyBlock>;
