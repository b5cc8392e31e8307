import {
  bool,
  type Decoded,
  enumeration,
  message,
  optional,
  repeated,
  required,
  string,
} from '../../schema.ts';
import { Permission } from '../types.ts';
import { call } from './call.ts';

/** An action's number is its rwx bits. */
export const ACTIONS = [
  'NONE',
  'EXECUTE',
  'WRITE',
  'WRITE_EXECUTE',
  'READ',
  'READ_EXECUTE',
  'READ_WRITE',
  'PERM_ALL',
] as const;
export type FsAction = (typeof ACTIONS)[number];
export const FsAction = enumeration(
  'hadoop.hdfs.AclEntryProto.FsActionProto',
  Object.fromEntries(ACTIONS.map((name, bits) => [name, bits])) as Record<FsAction, number>,
);

export const AclEntryType = enumeration('hadoop.hdfs.AclEntryProto.AclEntryTypeProto', {
  USER: 0,
  GROUP: 1,
  MASK: 2,
  OTHER: 3,
});
export const AclEntryScope = enumeration('hadoop.hdfs.AclEntryProto.AclEntryScopeProto', {
  ACCESS: 0,
  DEFAULT: 1,
});

export const AclEntry = message('hadoop.hdfs.AclEntryProto', {
  type: required(1, AclEntryType),
  scope: required(2, AclEntryScope),
  permissions: required(3, FsAction),
  name: optional(4, string),
});
export type AclEntry = Decoded<typeof AclEntry>;

export const AclStatus = message('hadoop.hdfs.AclStatusProto', {
  owner: required(1, string),
  group: required(2, string),
  sticky: required(3, bool),
  /** Leaves out what `permission` holds: the access entries of the owner, the mask and others. */
  entries: repeated(4, AclEntry),
  permission: optional(5, Permission),
});
export type AclStatus = Decoded<typeof AclStatus>;

const src = required(1, string);
const aclSpec = repeated(2, AclEntry);

export const aclMethods = {
  modifyAclEntries: call('ModifyAclEntries', { src, aclSpec }, {}),
  removeAclEntries: call('RemoveAclEntries', { src, aclSpec }, {}),
  removeDefaultAcl: call('RemoveDefaultAcl', { src }, {}),
  removeAcl: call('RemoveAcl', { src }, {}),
  setAcl: call('SetAcl', { src, aclSpec }, {}),
  getAclStatus: call('GetAclStatus', { src }, { result: required(1, AclStatus) }),
  checkAccess: call('CheckAccess', { src, mode: required(2, FsAction) }, {}),
};
