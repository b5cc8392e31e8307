export type { AclEntry, Rights } from './acl-spec.ts';
export type { AclSpec, AclStatus } from './acls.ts';
export { HdfsClient, type HdfsClientOptions } from './client.ts';
export type { QuotaLimits } from './quotas.ts';
export type { Snapshot, SnapshotChange, SnapshottableDirectory } from './snapshots.ts';
export type { StoragePolicy } from './storage-policy.ts';
export type * from './types.ts';
export type { SetXAttrOptions } from './xattrs.ts';
