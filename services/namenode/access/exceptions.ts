import { exceptionClass } from '../../../shared/protocol/exceptions.ts';

export const AclException = exceptionClass('org.apache.hadoop.hdfs.protocol.AclException');
export const XAttrNotFoundException = exceptionClass(
  'org.apache.hadoop.hdfs.protocol.XAttrNotFoundException',
);
