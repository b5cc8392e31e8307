import {
  bool,
  type Decoded,
  defaulted,
  enumeration,
  int64,
  message,
  optional,
  repeated,
  required,
  string,
  uint32,
  uint64,
} from '../../schema.ts';
import { DatanodeId, StorageType } from '../types.ts';
import { call } from './call.ts';

export const SafeModeAction = enumeration('hadoop.hdfs.SafeModeActionProto', {
  SAFEMODE_LEAVE: 1,
  SAFEMODE_ENTER: 2,
  SAFEMODE_GET: 3,
  SAFEMODE_FORCE_EXIT: 4,
});
export type SafeModeAction = Decoded<typeof SafeModeAction>;

export const DatanodeReportType = enumeration('hadoop.hdfs.DatanodeReportTypeProto', {
  ALL: 1,
  LIVE: 2,
  DEAD: 3,
  DECOMMISSIONING: 4,
  ENTERING_MAINTENANCE: 5,
  IN_MAINTENANCE: 6,
});
export type DatanodeReportType = Decoded<typeof DatanodeReportType>;

export const AdminState = enumeration('hadoop.hdfs.DatanodeInfoProto.AdminState', {
  NORMAL: 0,
  DECOMMISSION_INPROGRESS: 1,
  DECOMMISSIONED: 2,
  ENTERING_MAINTENANCE: 3,
  IN_MAINTENANCE: 4,
});
export type AdminState = Decoded<typeof AdminState>;

/** `DatanodeInfo` with the fields that only reports need, and that would swell every block's locations. */
export const DatanodeReport = message('hadoop.hdfs.DatanodeInfoProto', {
  id: required(1, DatanodeId),
  capacity: defaulted(2, uint64, 0),
  dfsUsed: defaulted(3, uint64, 0),
  remaining: defaulted(4, uint64, 0),
  blockPoolUsed: defaulted(5, uint64, 0),
  lastUpdate: defaulted(6, uint64, 0),
  xceiverCount: defaulted(7, uint32, 0),
  location: optional(8, string),
  nonDfsUsed: optional(9, uint64),
  adminState: defaulted(10, AdminState, 'NORMAL'),
  cacheCapacity: defaulted(11, uint64, 0),
  cacheUsed: defaulted(12, uint64, 0),
  lastBlockReportTime: defaulted(15, uint64, 0),
  numBlocks: defaulted(17, uint32, 0),
});
export type DatanodeReport = Decoded<typeof DatanodeReport>;

export const DatanodeStorage = message('hadoop.hdfs.DatanodeStorageProto', {
  storageUuid: required(1, string),
  storageType: defaulted(3, StorageType, 'DISK'),
});

export const VolumeReport = message('hadoop.hdfs.StorageReportProto', {
  storageUuid: required(1, string),
  failed: defaulted(2, bool, false),
  capacity: defaulted(3, uint64, 0),
  dfsUsed: defaulted(4, uint64, 0),
  remaining: defaulted(5, uint64, 0),
  blockPoolUsed: defaulted(6, uint64, 0),
  storage: optional(7, DatanodeStorage),
  nonDfsUsed: optional(8, uint64),
});
export type VolumeReport = Decoded<typeof VolumeReport>;

export const DatanodeStorageReport = message('hadoop.hdfs.DatanodeStorageReportProto', {
  datanodeInfo: required(1, DatanodeReport),
  storageReports: repeated(2, VolumeReport),
});
export type DatanodeStorageReport = Decoded<typeof DatanodeStorageReport>;

export const CorruptFileBlocks = message('hadoop.hdfs.CorruptFileBlocksProto', {
  /** A file is named once for each of its blocks that has no good replica. */
  files: repeated(1, string),
  cookie: required(2, string),
});

export const OpenFilesType = enumeration('hadoop.hdfs.OpenFilesTypeProto', {
  ALL_OPEN_FILES: 1,
  BLOCKING_DECOMMISSION: 2,
});
export type OpenFilesType = Decoded<typeof OpenFilesType>;

export const OpenFileEntry = message('hadoop.hdfs.OpenFilesBatchResponseProto', {
  id: required(1, int64),
  path: required(2, string),
  clientName: required(3, string),
  clientMachine: required(4, string),
});
export type OpenFileEntry = Decoded<typeof OpenFileEntry>;

const type = required(1, DatanodeReportType);

export const adminMethods = {
  /** Answers whether safe mode is on afterwards. */
  setSafeMode: call(
    'SetSafeMode',
    { action: required(1, SafeModeAction), checked: defaulted(2, bool, false) },
    { result: required(1, bool) },
  ),
  getDatanodeReport: call('GetDatanodeReport', { type }, { nodes: repeated(1, DatanodeReport) }),
  getDatanodeStorageReport: call(
    'GetDatanodeStorageReport',
    { type },
    { reports: repeated(1, DatanodeStorageReport) },
  ),
  refreshNodes: call('RefreshNodes', {}, {}),
  saveNamespace: call(
    'SaveNamespace',
    { timeWindow: defaulted(1, uint64, 0), txGap: defaulted(2, uint64, 0) },
    { saved: defaulted(1, bool, true) },
  ),
  rollEdits: call('RollEdits', {}, { newSegmentTxId: required(1, uint64) }),
  /** Ask again with each answer's cookie, until an answer names no file. */
  listCorruptFileBlocks: call(
    'ListCorruptFileBlocks',
    { path: required(1, string), cookie: optional(2, string) },
    { corrupt: required(1, CorruptFileBlocks) },
  ),
  /** Lists the files whose ids are above `id`. */
  listOpenFiles: call(
    'ListOpenFiles',
    { id: required(1, int64), types: repeated(2, OpenFilesType), path: optional(3, string) },
    { entries: repeated(1, OpenFileEntry), hasMore: required(2, bool), types: repeated(3, OpenFilesType) },
  ),
  getFsReplicatedBlockStats: call(
    'GetFsReplicatedBlockStats',
    {},
    {
      lowRedundancy: required(1, uint64),
      corruptBlocks: required(2, uint64),
      missingBlocks: required(3, uint64),
      missingReplOneBlocks: required(4, uint64),
      blocksInFuture: required(5, uint64),
      pendingDeletionBlocks: required(6, uint64),
      highestPriorityLowRedundancyBlocks: optional(7, uint64),
      badlyDistributedBlocks: optional(8, uint64),
    },
  ),
  getFsECBlockGroupStats: call(
    'GetFsECBlockGroupStats',
    {},
    {
      lowRedundancy: required(1, uint64),
      corruptBlocks: required(2, uint64),
      missingBlocks: required(3, uint64),
      blocksInFuture: required(4, uint64),
      pendingDeletionBlocks: required(5, uint64),
      highestPriorityLowRedundancyBlocks: optional(6, uint64),
      badlyDistributedBlocks: optional(7, uint64),
    },
  ),
  getSlowDatanodeReport: call('GetSlowDatanodeReport', {}, { nodes: repeated(1, DatanodeReport) }),
  /** In bytes a second. */
  setBalancerBandwidth: call('SetBalancerBandwidth', { bandwidth: required(1, int64) }, {}),
};
