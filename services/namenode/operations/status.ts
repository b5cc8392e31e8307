import type { FileStatus, LocatedBlocks } from '../../../shared/protocol/hdfs/types.ts';
import type { Encodable } from '../../../shared/protocol/schema.ts';
import { Directory, File, type Inode } from '../state/inode.ts';
import { policyIdOf } from '../state/storage-policies.ts';

const NO_NAME = Buffer.alloc(0);
const HAS_ACL = 0x01;
const SNAPSHOT_ENABLED = 0x08;

export type Status = Encodable<typeof FileStatus>;

export function asSnapshottable(status: Status): Status {
  return { ...status, flags: (status.flags ?? 0) | SNAPSHOT_ENABLED };
}

/** Only the entries of a folder's listing are given their `name`. */
export function statusOf(inode: Inode, name?: string, locations?: Encodable<typeof LocatedBlocks>): Status {
  const file = inode instanceof File ? inode : undefined;
  return {
    fileType: file ? 'IS_FILE' : 'IS_DIR',
    path: name === undefined ? NO_NAME : Buffer.from(name),
    length: file?.lengthBytes ?? 0,
    permission: { perm: inode.access.mode },
    owner: inode.access.owner,
    group: inode.access.group,
    modificationTime: inode.modifiedMs,
    accessTime: inode.accessedMs,
    replication: file?.replication ?? 0,
    blockSize: file?.blockSizeBytes ?? 0,
    locations,
    storagePolicy: policyIdOf(inode),
    flags: inode.access.acl ? HAS_ACL : 0,
    fileId: inode.id,
    childrenNum: inode instanceof Directory ? inode.children.size : 0,
  };
}
