// What a DataNode says to its NameNode, at `masterAddresses.nameNodeForDataNodes`, under its daemon token.
//
// A session is one connection, and the NameNode handles its calls in the order in which they were sent:
//
//   1. `register`.
//   2. The full report: every replica, in as many `reportReplicas` calls as it takes.
//   3. `reportReplicas` for each change, from the moment that `register` returns.
//   4. One `heartbeat` always open, from the moment that `register` returns.
//
// After any failed call the DataNode starts again at 1; a call on a connection that has not registered fails
// with UnregisteredNodeException. Nothing is ever sent twice, because the NameNode works out afresh from the
// full report what is left to do. So deletions that were ordered in one session end before the next begins:
// a replica that is reported and then deleted may be the one that the NameNode has chosen to keep.
import { method, protocol } from '../protocol.ts';
import {
  bool,
  type Decoded,
  defaulted,
  enumeration,
  message,
  optional,
  packed,
  repeated,
  required,
  string,
  uint32,
  uint64,
} from '../schema.ts';
import { DatanodeId, LocatedBlock, StorageType } from './types.ts';

/** One volume of a DataNode. */
export const StorageReport = message('minidoop.hdfs.StorageReport', {
  /** Unique in the cluster, and the same after a restart. */
  storageId: required(1, string),
  type: required(2, StorageType),
  capacityBytes: required(3, uint64),
  usedBytes: required(4, uint64),
  remainingBytes: required(5, uint64),
  /** It takes no more replicas, and those that it had are reported as deleted. */
  failed: defaulted(6, bool, false),
});
export type StorageReport = Decoded<typeof StorageReport>;

export const ReplicaState = enumeration('minidoop.hdfs.ReplicaState', {
  FINALIZED: 0,
  /** In a client's pipeline. */
  BEING_WRITTEN: 1,
  /** Was being written when its DataNode stopped. */
  WAITING_FOR_RECOVERY: 2,
  UNDER_RECOVERY: 3,
});
export type ReplicaState = Decoded<typeof ReplicaState>;

/** A copy that is still arriving from another DataNode is not a replica yet, and is not reported. */
export const ReplicaReport = message('minidoop.hdfs.ReplicaReport', {
  blockId: required(1, uint64),
  generationStamp: required(2, uint64),
  numBytes: required(3, uint64),
  state: required(4, ReplicaState),
  /** In the first report after a move: the UUID of the DataNode whose replica this one is to replace. */
  replacedUuid: optional(10, string),
});
export type ReplicaReport = Decoded<typeof ReplicaReport>;

export const StorageReplicas = message('minidoop.hdfs.StorageReplicas', {
  storageId: required(1, string),
  replicas: repeated(2, ReplicaReport),
});
export type StorageReplicas = Decoded<typeof StorageReplicas>;

/**
 * Delete the replica, unless its stamp is newer than this one: then a pipeline has recovered it meanwhile.
 * Either way, report the outcome (as deleted if there was none), for until then the NameNode sends this
 * node no new copy of the block.
 */
export const Deletion = message('minidoop.hdfs.Deletion', {
  blockId: required(1, uint64),
  generationStamp: required(2, uint64),
});
export type Deletion = Decoded<typeof Deletion>;

/** One step of a block's recovery. The node answers each with `reportRecovery`. */
export const RecoveryStep = message('minidoop.hdfs.RecoveryStep', {
  blockId: required(1, uint64),
  /** Names the attempt, and is the generation stamp that the block gets if it succeeds. */
  recoveryId: required(2, uint64),
  /** Absent: shut out every writer of the replica. Present: cut the replica to this length, and finalize it. */
  length: optional(3, uint64),
  /** Leave the replica as it is, and store what would remain of it as this new block. */
  copyId: optional(4, uint64),
});
export type RecoveryStep = Decoded<typeof RecoveryStep>;

export const RecoveryOutcome = message('minidoop.hdfs.RecoveryOutcome', {
  blockId: required(1, uint64),
  recoveryId: required(2, uint64),
  failed: defaulted(3, bool, false),
  /** The replica after the step, and where it is. Absent if the node has none. */
  storageId: optional(4, string),
  replica: optional(5, ReplicaReport),
});
export type RecoveryOutcome = Decoded<typeof RecoveryOutcome>;

/** A DataNode ignores commands whose epoch is older than the newest that it has seen. */
export const Commands = message('minidoop.hdfs.Commands', {
  epoch: required(1, uint64),
  deletions: repeated(2, Deletion),
  /**
   * Send the finalized replica down a pipeline of the block's `locations`, showing its `blockToken`.
   * The receivers report their new replicas; the sender reports only a failure.
   */
  copies: repeated(3, LocatedBlock),
  recoverySteps: repeated(4, RecoveryStep),
  /** In bytes a second, once an administrator has set it. */
  balancerBandwidth: optional(10, uint64),
});
export type Commands = Decoded<typeof Commands>;

/** The NameNode handles a report in one go, so a long one is cut into calls of at most this many replicas. */
export const MAX_REPLICAS_PER_REPORT = 5000;

export const DatanodeProtocol = protocol('minidoop.hdfs.DatanodeProtocol', {
  /** Fails with InconsistentFSStateException if the node's blocks belong to another namespace. */
  register: method(
    message('minidoop.hdfs.RegisterRequest', {
      /** `datanodeUuid` is the same after a restart. The ports need not be. */
      id: required(1, DatanodeId),
      rack: required(2, string),
      storages: repeated(3, StorageReport),
      /** From this node's first registration. Absent until then. */
      clusterId: optional(4, string),
    }),
    message('minidoop.hdfs.RegisterResponse', {
      /** Store it durably before taking any block: it keeps another NameNode from deleting them all. */
      clusterId: required(1, string),
      poolId: required(2, string),
      epoch: required(3, uint64),
      /** The longest that the NameNode holds a heartbeat. An answer that is much later means a lost link. */
      heartbeatIntervalMs: required(4, uint32),
    }),
  ),

  /** Answered as soon as there is a command, or empty after the interval. Send the next one at once. */
  heartbeat: method(
    message('minidoop.hdfs.HeartbeatRequest', {
      storages: repeated(1, StorageReport),
      /** Open connections on the transfer port. */
      transferCount: defaulted(2, uint32, 0),
    }),
    Commands,
  ),

  /**
   * Tells the state of each listed replica at the moment of sending, so no block is listed twice in a call.
   * Report a replica as soon as it is finalized, before the last packet is acknowledged: its writer's next
   * call waits for that. Reporting one that is being written is optional, except in the full report.
   */
  reportReplicas: method(
    message('minidoop.hdfs.ReportReplicasRequest', {
      storages: repeated(1, StorageReplicas),
      deletedBlockIds: packed(2, uint64),
      /** Replicas on this node that failed their checksums. Each report that lists one names it here too. */
      corruptBlockIds: packed(3, uint64),
      /** Blocks from `Commands.copies` that this node could not send. */
      failedCopyBlockIds: packed(4, uint64),
      /** Every replica has now been listed in this session, so the NameNode forgets any other. */
      endsFullReport: defaulted(5, bool, false),
    }),
    message('minidoop.hdfs.ReportReplicasResponse', {}),
  ),

  reportRecovery: method(RecoveryOutcome, message('minidoop.hdfs.ReportRecoveryResponse', {})),
});
export type DatanodeProtocol = typeof DatanodeProtocol;
