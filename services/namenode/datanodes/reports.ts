import type {
  DatanodeReport,
  DatanodeReportType,
  DatanodeStorageReport,
  VolumeReport,
} from '../../../shared/protocol/hdfs/client/admin.ts';
import type { DataNode, Storage } from './datanode.ts';
import type { Topology } from './topology.ts';

const IS_OF_TYPE: Record<DatanodeReportType, (node: DataNode) => boolean> = {
  ALL: () => true,
  LIVE: ({ status }) => status !== 'dead',
  DEAD: ({ status }) => status === 'dead',
  DECOMMISSIONING: ({ adminState }) => adminState === 'DECOMMISSION_INPROGRESS',
  ENTERING_MAINTENANCE: ({ adminState }) => adminState === 'ENTERING_MAINTENANCE',
  IN_MAINTENANCE: ({ adminState }) => adminState === 'IN_MAINTENANCE',
};

export function nodesOfType(topology: Topology, type: DatanodeReportType): DataNode[] {
  return topology.all().filter(IS_OF_TYPE[type]);
}

export function nodeReport(node: DataNode): DatanodeReport {
  const volumes = volumeReports(node);
  const total = (field: 'capacity' | 'dfsUsed' | 'remaining' | 'nonDfsUsed'): number =>
    volumes.reduce((sum, volume) => sum + (volume[field] ?? 0), 0);
  return {
    id: node.id,
    location: node.rack,
    capacity: total('capacity'),
    dfsUsed: total('dfsUsed'),
    blockPoolUsed: total('dfsUsed'),
    remaining: total('remaining'),
    nonDfsUsed: total('nonDfsUsed'),
    cacheCapacity: 0,
    cacheUsed: 0,
    xceiverCount: node.status === 'dead' ? 0 : node.transferCount,
    adminState: node.adminState,
    lastUpdate: node.heardAtMs,
    lastBlockReportTime: node.fullyReportedAtMs,
    numBlocks: node.blockIds.size,
  };
}

export function storageReport(node: DataNode): DatanodeStorageReport {
  return { datanodeInfo: nodeReport(node), storageReports: volumeReports(node) };
}

/** A dead node has no room to offer. */
function volumeReports({ status, storages }: DataNode): VolumeReport[] {
  return status === 'dead' ? [] : [...storages.values()].map(volumeReport);
}

function volumeReport({ id, type, failed, capacityBytes, usedBytes, remainingBytes }: Storage): VolumeReport {
  return {
    storageUuid: id,
    storage: { storageUuid: id, storageType: type },
    failed,
    capacity: capacityBytes,
    dfsUsed: usedBytes,
    blockPoolUsed: usedBytes,
    remaining: remainingBytes,
    nonDfsUsed: Math.max(0, capacityBytes - usedBytes - remainingBytes),
  };
}
