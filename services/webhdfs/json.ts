// The wire's messages under the names that Hadoop's JsonUtil gives them.
import { MODE_BITS, nodeName } from '../../shared/hdfs/status.ts';
import { LAZY_PERSIST } from '../../shared/hdfs/storage-policy.ts';
import { type ContentSummary, NO_QUOTA, type QuotaUsage } from '../../shared/protocol/hdfs/client/quotas.ts';
import type { BlockStoragePolicy } from '../../shared/protocol/hdfs/client/storage-policies.ts';
import {
  type DatanodeInfo,
  type FileStatus,
  type LocatedBlock,
  type LocatedBlocks,
  StatusFlag,
} from '../../shared/protocol/hdfs/types.ts';
import { encodeToken } from '../../shared/yarn/writable.ts';

const TYPES = { IS_DIR: 'DIRECTORY', IS_FILE: 'FILE', IS_SYMLINK: 'SYMLINK' } as const;

export function fileStatusJson(status: FileStatus): object {
  return {
    accessTime: status.accessTime,
    ...(status.flags & StatusFlag.hasAcl ? { aclBit: true } : {}),
    blockSize: status.blockSize,
    childrenNum: status.childrenNum,
    fileId: status.fileId,
    group: status.group,
    length: status.length,
    modificationTime: status.modificationTime,
    owner: status.owner,
    pathSuffix: status.path.toString(),
    permission: (status.permission.perm & MODE_BITS).toString(8),
    replication: status.replication,
    ...(status.flags & StatusFlag.snapshottable ? { snapshotEnabled: true } : {}),
    storagePolicy: status.storagePolicy,
    type: TYPES[status.fileType],
  };
}

export function quotasJson({
  quota,
  spaceConsumed,
  spaceQuota,
  typeQuotas,
}: QuotaUsage | ContentSummary): object {
  const limited = typeQuotas?.types.filter((usage) => usage.quota !== NO_QUOTA) ?? [];
  const typeQuota = Object.fromEntries(limited.map(({ type, ...usage }) => [type, usage]));
  return { quota, spaceConsumed, spaceQuota, typeQuota };
}

export function contentSummaryJson(summary: ContentSummary): object {
  return {
    directoryCount: summary.directoryCount,
    ecPolicy: summary.erasureCodingPolicy ?? '',
    fileCount: summary.fileCount,
    length: summary.length,
    ...quotasJson(summary),
    snapshotDirectoryCount: summary.snapshotDirectoryCount ?? 0,
    snapshotFileCount: summary.snapshotFileCount ?? 0,
    snapshotLength: summary.snapshotLength ?? 0,
    snapshotSpaceConsumed: summary.snapshotSpaceConsumed ?? 0,
  };
}

export function storagePolicyJson(policy: BlockStoragePolicy): object {
  return {
    copyOnCreateFile: policy.policyId === LAZY_PERSIST.id,
    creationFallbacks: policy.creationFallbackPolicy?.storageTypes ?? [],
    id: policy.policyId,
    name: policy.name,
    replicationFallbacks: policy.replicationFallbackPolicy?.storageTypes ?? [],
    storageTypes: policy.creationPolicy.storageTypes,
  };
}

export function blockLocationJson({ block, offset, corrupt, locations, storageTypes }: LocatedBlock): object {
  return {
    cachedHosts: [],
    corrupt,
    hosts: locations.map(({ id }) => id.hostName),
    length: block.numBytes,
    names: locations.map(nodeName),
    offset,
    storageTypes,
    topologyPaths: locations.map((node) => `${node.location}/${nodeName(node)}`),
  };
}

export function locatedBlocksJson(located: LocatedBlocks): object {
  return {
    fileLength: located.fileLength,
    isLastBlockComplete: located.isLastBlockComplete,
    isUnderConstruction: located.underConstruction,
    lastLocatedBlock: located.lastBlock ? locatedBlockJson(located.lastBlock) : null,
    locatedBlocks: located.blocks.map(locatedBlockJson),
  };
}

function locatedBlockJson({
  block,
  blockToken,
  corrupt,
  locations,
  offset,
  storageTypes,
}: LocatedBlock): object {
  const { poolId, ...rest } = block;
  return {
    block: { blockPoolId: poolId, ...rest },
    blockToken: { urlString: encodeToken(blockToken).toString('base64url') },
    cachedLocations: [],
    isCorrupt: corrupt,
    locations: locations.map(dataNodeJson),
    startOffset: offset,
    storageTypes,
  };
}

function dataNodeJson(node: DatanodeInfo): object {
  const { datanodeUuid, ...id } = node.id;
  const { capacity, dfsUsed, remaining, location } = node;
  return {
    ...id,
    name: nodeName(node),
    storageID: datanodeUuid,
    capacity,
    dfsUsed,
    remaining,
    networkLocation: location,
  };
}
