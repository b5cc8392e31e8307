// From the wire's messages to what the client's users see.
import { formatAddress } from '../host/address.ts';
import type * as wire from '../protocol/hdfs/types.ts';
import { StatusFlag } from '../protocol/hdfs/types.ts';
import { childPath } from './path.ts';
import { transferAddress } from './transfer/channel.ts';
import type { BlockLocation, FileStatus } from './types.ts';

/** Above these bits, Apache's NameNode repeats the flags for old clients. */
export const MODE_BITS = 0o1777;

/** `src` is the path that was asked about: the file itself, or the directory that was listed. */
export function toFileStatus(src: string, status: wire.FileStatus): FileStatus {
  const path = status.path.length > 0 ? childPath(src, status.path.toString()) : src;
  return {
    path,
    name: path.slice(path.lastIndexOf('/') + 1),
    isDirectory: status.fileType === 'IS_DIR',
    sizeBytes: status.length,
    modifiedMs: status.modificationTime,
    accessedMs: status.accessTime,
    mode: status.permission.perm & MODE_BITS,
    hasAcl: (status.flags & StatusFlag.hasAcl) !== 0,
    owner: status.owner,
    group: status.group,
    replication: status.replication,
    blockSizeBytes: status.blockSize,
    ...(status.locations && { blocks: status.locations.blocks.map(toBlockLocation) }),
  };
}

export function toBlockLocation({ offset, block, locations, corrupt }: wire.LocatedBlock): BlockLocation {
  const replicas = locations.map((node) => ({
    host: node.id.hostName,
    address: nodeName(node),
    rack: rackOf(node),
  }));
  return { offset, sizeBytes: block.numBytes, replicas, corrupt };
}

export function nodeName(node: wire.DatanodeInfo): string {
  return formatAddress(transferAddress(node));
}

export function rackOf({ location }: wire.DatanodeInfo): string {
  return location ?? '/default-rack';
}

export function blockName({ poolId, blockId, generationStamp }: wire.ExtendedBlock): string {
  return `${poolId}:blk_${blockId}_${generationStamp}`;
}
