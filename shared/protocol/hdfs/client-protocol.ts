import { protocol } from '../protocol.ts';
import { aclMethods } from './client/acls.ts';
import { adminMethods } from './client/admin.ts';
import { attributeMethods } from './client/attributes.ts';
import { quotaMethods } from './client/quotas.ts';
import { readingMethods } from './client/reading.ts';
import { reopeningMethods } from './client/reopening.ts';
import { serverMethods } from './client/server.ts';
import { snapshotDiffMethods, snapshotMethods } from './client/snapshots.ts';
import { storagePolicyMethods } from './client/storage-policies.ts';
import { treeMethods } from './client/tree.ts';
import { pipelineMethods, writingMethods } from './client/writing.ts';
import { xattrMethods } from './client/xattrs.ts';

export { CreateFlag } from './client/writing.ts';

/** What clients ask of the NameNode. */
export const ClientProtocol = protocol('org.apache.hadoop.hdfs.protocol.ClientProtocol', {
  ...aclMethods,
  ...adminMethods,
  ...attributeMethods,
  ...pipelineMethods,
  ...quotaMethods,
  ...readingMethods,
  ...reopeningMethods,
  ...serverMethods,
  ...storagePolicyMethods,
  ...snapshotDiffMethods,
  ...snapshotMethods,
  ...treeMethods,
  ...writingMethods,
  ...xattrMethods,
});
export type ClientProtocol = typeof ClientProtocol;
