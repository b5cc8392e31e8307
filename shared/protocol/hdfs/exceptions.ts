import { exceptionClass } from '../exceptions.ts';

const FS = 'org.apache.hadoop.fs';
const PROTOCOL = 'org.apache.hadoop.hdfs.protocol';
const NAMENODE = 'org.apache.hadoop.hdfs.server.namenode';
const COMMON = 'org.apache.hadoop.hdfs.server.common';
const DATANODE = 'org.apache.hadoop.hdfs.server.datanode';

export const FileAlreadyExistsException = exceptionClass(`${FS}.FileAlreadyExistsException`);
export const InvalidPathException = exceptionClass(`${FS}.InvalidPathException`);
export const ParentNotDirectoryException = exceptionClass(`${FS}.ParentNotDirectoryException`);
export const PathIsNotDirectoryException = exceptionClass(`${FS}.PathIsNotDirectoryException`);
export const PathIsNotEmptyDirectoryException = exceptionClass(`${FS}.PathIsNotEmptyDirectoryException`);

export const AlreadyBeingCreatedException = exceptionClass(`${PROTOCOL}.AlreadyBeingCreatedException`);
export const RecoveryInProgressException = exceptionClass(`${PROTOCOL}.RecoveryInProgressException`);
export const DSQuotaExceededException = exceptionClass(`${PROTOCOL}.DSQuotaExceededException`);
export const NSQuotaExceededException = exceptionClass(`${PROTOCOL}.NSQuotaExceededException`);
export const QuotaByStorageTypeExceededException = exceptionClass(
  `${PROTOCOL}.QuotaByStorageTypeExceededException`,
);
export const SnapshotAccessControlException = exceptionClass(`${PROTOCOL}.SnapshotAccessControlException`);
export const SnapshotException = exceptionClass(`${PROTOCOL}.SnapshotException`);
export const UnregisteredNodeException = exceptionClass(`${PROTOCOL}.UnregisteredNodeException`);
export const MaxDirectoryItemsExceededException = exceptionClass(
  `${PROTOCOL}.FSLimitException$MaxDirectoryItemsExceededException`,
);
export const PathComponentTooLongException = exceptionClass(
  `${PROTOCOL}.FSLimitException$PathComponentTooLongException`,
);

export const LeaseExpiredException = exceptionClass(`${NAMENODE}.LeaseExpiredException`);
export const NotReplicatedYetException = exceptionClass(`${NAMENODE}.NotReplicatedYetException`);
export const UnsupportedActionException = exceptionClass(`${NAMENODE}.UnsupportedActionException`);
export const SafeModeException = exceptionClass(`${NAMENODE}.SafeModeException`);

export const InconsistentFSStateException = exceptionClass(`${COMMON}.InconsistentFSStateException`);

export const ReplicaAlreadyExistsException = exceptionClass(`${DATANODE}.ReplicaAlreadyExistsException`);
export const ReplicaNotFoundException = exceptionClass(`${DATANODE}.ReplicaNotFoundException`);
export const DiskOutOfSpaceException = exceptionClass(
  'org.apache.hadoop.util.DiskChecker$DiskOutOfSpaceException',
);
