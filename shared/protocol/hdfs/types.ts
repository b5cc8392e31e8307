// The messages that HDFS's protocols have in common.
import {
  bool,
  bytes,
  type Decoded,
  defaulted,
  enumeration,
  int32,
  message,
  optional,
  packed,
  repeated,
  required,
  string,
  uint32,
  uint64,
} from '../schema.ts';
import { Token } from '../security.ts';

export const ExtendedBlock = message('hadoop.hdfs.ExtendedBlockProto', {
  poolId: required(1, string),
  blockId: required(2, uint64),
  generationStamp: required(3, uint64),
  numBytes: defaulted(4, uint64, 0),
});
export type ExtendedBlock = Decoded<typeof ExtendedBlock>;

export const DatanodeId = message('hadoop.hdfs.DatanodeIDProto', {
  ipAddr: required(1, string),
  hostName: required(2, string),
  datanodeUuid: required(3, string),
  xferPort: required(4, uint32),
  infoPort: required(5, uint32),
  ipcPort: required(6, uint32),
});
export type DatanodeId = Decoded<typeof DatanodeId>;

export const DatanodeInfo = message('hadoop.hdfs.DatanodeInfoProto', {
  id: required(1, DatanodeId),
  capacity: defaulted(2, uint64, 0),
  dfsUsed: defaulted(3, uint64, 0),
  remaining: defaulted(4, uint64, 0),
  /** The rack. Java's getFileBlockLocations fails without it. */
  location: optional(8, string),
});
export type DatanodeInfo = Decoded<typeof DatanodeInfo>;

export const StorageType = enumeration('hadoop.hdfs.StorageTypeProto', {
  DISK: 1,
  SSD: 2,
  ARCHIVE: 3,
  RAM_DISK: 4,
  PROVIDED: 5,
  NVDIMM: 6,
});
export type StorageType = Decoded<typeof StorageType>;

export const ChecksumType = enumeration('hadoop.hdfs.ChecksumTypeProto', {
  CHECKSUM_NULL: 0,
  CHECKSUM_CRC32: 1,
  CHECKSUM_CRC32C: 2,
});
export type ChecksumType = Decoded<typeof ChecksumType>;

/** `isCached`, `storageTypes` and `storageIds` each have one entry for each of `locations`. */
export const LocatedBlock = message('hadoop.hdfs.LocatedBlockProto', {
  block: required(1, ExtendedBlock),
  /** Where in its file the block starts. */
  offset: required(2, uint64),
  locations: repeated(3, DatanodeInfo),
  /** Every replica is corrupt. They are listed all the same, since parts of them may be readable. */
  corrupt: required(4, bool),
  blockToken: required(5, Token),
  isCached: packed(6, bool),
  storageTypes: repeated(7, StorageType),
  storageIds: repeated(8, string),
});
export type LocatedBlock = Decoded<typeof LocatedBlock>;

export const LocatedBlocks = message('hadoop.hdfs.LocatedBlocksProto', {
  /** Leaves out a last block that is still being written. */
  fileLength: required(1, uint64),
  blocks: repeated(2, LocatedBlock),
  underConstruction: required(3, bool),
  lastBlock: optional(4, LocatedBlock),
  isLastBlockComplete: required(5, bool),
});
export type LocatedBlocks = Decoded<typeof LocatedBlocks>;

export const Permission = message('hadoop.hdfs.FsPermissionProto', { perm: required(1, uint32) });

export const FileType = enumeration('hadoop.hdfs.HdfsFileStatusProto.FileType', {
  IS_DIR: 1,
  IS_FILE: 2,
  IS_SYMLINK: 3,
});

/** The bits of a status's `flags`. */
export const StatusFlag = { hasAcl: 1, snapshottable: 8 } as const;

export const FileStatus = message('hadoop.hdfs.HdfsFileStatusProto', {
  fileType: required(1, FileType),
  /** A child's name in a folder's listing, and empty everywhere else. */
  path: required(2, bytes),
  length: required(3, uint64),
  permission: required(4, Permission),
  owner: required(5, string),
  group: required(6, string),
  modificationTime: required(7, uint64),
  accessTime: required(8, uint64),
  replication: defaulted(10, uint32, 0),
  blockSize: defaulted(11, uint64, 0),
  locations: optional(12, LocatedBlocks),
  fileId: defaulted(13, uint64, 0),
  childrenNum: defaulted(14, int32, -1),
  storagePolicy: defaulted(16, uint32, 0),
  flags: defaulted(18, uint32, 0),
});
export type FileStatus = Decoded<typeof FileStatus>;

export const DirectoryListing = message('hadoop.hdfs.DirectoryListingProto', {
  partialListing: repeated(1, FileStatus),
  remainingEntries: required(2, uint32),
});
export type DirectoryListing = Decoded<typeof DirectoryListing>;

export const ServerDefaults = message('hadoop.hdfs.FsServerDefaultsProto', {
  blockSize: required(1, uint64),
  bytesPerChecksum: required(2, uint32),
  writePacketSize: required(3, uint32),
  replication: required(4, uint32),
  fileBufferSize: required(5, uint32),
  encryptDataTransfer: defaulted(6, bool, false),
  trashIntervalMinutes: defaulted(7, uint64, 0),
  checksumType: defaulted(8, ChecksumType, 'CHECKSUM_CRC32'),
});
export type ServerDefaults = Decoded<typeof ServerDefaults>;
