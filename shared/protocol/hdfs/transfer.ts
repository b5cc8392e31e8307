// What clients and DataNodes say to a DataNode: the block transfer protocol, and its one RPC interface.
import { method, protocol } from '../protocol.ts';
import {
  bool,
  bytes,
  type Decoded,
  defaulted,
  enumeration,
  message,
  optional,
  repeated,
  required,
  sfixed32,
  sfixed64,
  sint64,
  string,
  uint32,
  uint64,
} from '../schema.ts';
import { Token } from '../security.ts';
import { ChecksumType, DatanodeInfo, ExtendedBlock, StorageType } from './types.ts';

export const Status = enumeration('hadoop.hdfs.Status', {
  SUCCESS: 0,
  ERROR: 1,
  ERROR_CHECKSUM: 2,
  ERROR_INVALID: 3,
  ERROR_EXISTS: 4,
  ERROR_ACCESS_TOKEN: 5,
  CHECKSUM_OK: 6,
  ERROR_UNSUPPORTED: 7,
  OOB_RESTART: 8,
  OOB_RESERVED1: 9,
  OOB_RESERVED2: 10,
  OOB_RESERVED3: 11,
  IN_PROGRESS: 12,
  ERROR_BLOCK_PINNED: 13,
});
export type Status = Decoded<typeof Status>;

export const Checksum = message('hadoop.hdfs.ChecksumProto', {
  type: required(1, ChecksumType),
  bytesPerChecksum: required(2, uint32),
});
export type Checksum = Decoded<typeof Checksum>;

export const BaseHeader = message('hadoop.hdfs.BaseHeaderProto', {
  block: required(1, ExtendedBlock),
  token: optional(2, Token),
});

export const OperationHeader = message('hadoop.hdfs.ClientOperationHeaderProto', {
  base: required(1, BaseHeader),
  /** Empty when a DataNode copies a block at the NameNode's bidding. */
  clientName: required(2, string),
});

export const WriteStage = enumeration('hadoop.hdfs.OpWriteBlockProto.BlockConstructionStage', {
  PIPELINE_SETUP_APPEND: 0,
  PIPELINE_SETUP_APPEND_RECOVERY: 1,
  DATA_STREAMING: 2,
  PIPELINE_SETUP_STREAMING_RECOVERY: 3,
  PIPELINE_CLOSE: 4,
  PIPELINE_CLOSE_RECOVERY: 5,
  PIPELINE_SETUP_CREATE: 6,
  TRANSFER_RBW: 7,
  TRANSFER_FINALIZED: 8,
});
export type WriteStage = Decoded<typeof WriteStage>;

export const WriteBlock = message('hadoop.hdfs.OpWriteBlockProto', {
  header: required(1, OperationHeader),
  /** The nodes after the one that gets this message. */
  targets: repeated(2, DatanodeInfo),
  stage: required(4, WriteStage),
  pipelineSize: required(5, uint32),
  minBytesReceived: required(6, uint64),
  maxBytesReceived: required(7, uint64),
  latestGenerationStamp: required(8, uint64),
  checksum: required(9, Checksum),
  storageType: defaulted(11, StorageType, 'DISK'),
  targetStorageTypes: repeated(12, StorageType),
  storageId: optional(16, string),
  targetStorageIds: repeated(17, string),
});
export type WriteBlock = Decoded<typeof WriteBlock>;

export const ReadBlock = message('hadoop.hdfs.OpReadBlockProto', {
  header: required(1, OperationHeader),
  offset: required(2, uint64),
  length: required(3, uint64),
});
export type ReadBlock = Decoded<typeof ReadBlock>;

export const TransferBlock = message('hadoop.hdfs.OpTransferBlockProto', {
  header: required(1, OperationHeader),
  targets: repeated(2, DatanodeInfo),
  targetStorageTypes: repeated(3, StorageType),
  targetStorageIds: repeated(4, string),
});
export type TransferBlock = Decoded<typeof TransferBlock>;

export const BlockChecksumType = enumeration('hadoop.hdfs.BlockChecksumTypeProto', {
  MD5CRC: 1,
  COMPOSITE_CRC: 2,
});

export const BlockChecksumOptions = message('hadoop.hdfs.BlockChecksumOptionsProto', {
  type: defaulted(1, BlockChecksumType, 'MD5CRC'),
});

export const ChecksumBlock = message('hadoop.hdfs.OpBlockChecksumProto', {
  header: required(1, BaseHeader),
  options: optional(2, BlockChecksumOptions),
});
export type ChecksumBlock = Decoded<typeof ChecksumBlock>;

export const BlockChecksum = message('hadoop.hdfs.OpBlockChecksumResponseProto', {
  bytesPerCrc: required(1, uint32),
  /** Of the whole replica, however little of it was asked about. */
  crcPerBlock: required(2, uint64),
  checksum: required(3, bytes),
  crcType: optional(4, ChecksumType),
  /** Java refuses a composite CRC that does not say that it is one. */
  options: optional(5, BlockChecksumOptions),
});
export type BlockChecksum = Decoded<typeof BlockChecksum>;

export const ReadChecksumInfo = message('hadoop.hdfs.ReadOpChecksumInfoProto', {
  checksum: required(1, Checksum),
  chunkOffset: required(2, uint64),
});

export const OperationResponse = message('hadoop.hdfs.BlockOpResponseProto', {
  status: required(1, Status),
  /** `ip:port` of the first node of a pipeline that could not be set up. */
  firstBadLink: optional(2, string),
  blockChecksum: optional(3, BlockChecksum),
  readChecksumInfo: optional(4, ReadChecksumInfo),
  message: optional(5, string),
});
export type OperationResponse = Decoded<typeof OperationResponse>;

export const ClientReadStatus = message('hadoop.hdfs.ClientReadStatusProto', { status: required(1, Status) });

export const PacketHeader = message('hadoop.hdfs.PacketHeaderProto', {
  offset: required(1, sfixed64),
  seqno: required(2, sfixed64),
  last: required(3, bool),
  dataLength: required(4, sfixed32),
  sync: defaulted(5, bool, false),
});

export const PipelineAck = message('hadoop.hdfs.PipelineAckProto', {
  seqno: required(1, sint64),
  /** The sender's own status, then those of the nodes after it. */
  replies: repeated(2, Status),
});
export type PipelineAck = Decoded<typeof PipelineAck>;

export const ClientDatanodeProtocol = protocol('org.apache.hadoop.hdfs.protocol.ClientDatanodeProtocol', {
  getReplicaVisibleLength: method(
    message('hadoop.hdfs.GetReplicaVisibleLengthRequestProto', { block: required(1, ExtendedBlock) }),
    message('hadoop.hdfs.GetReplicaVisibleLengthResponseProto', { length: required(1, uint64) }),
  ),
});
