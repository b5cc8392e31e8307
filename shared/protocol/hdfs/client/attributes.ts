import { bool, optional, required, string, uint32, uint64 } from '../../schema.ts';
import { Permission } from '../types.ts';
import { call } from './call.ts';

const src = required(1, string);

export const attributeMethods = {
  setPermission: call('SetPermission', { src, permission: required(2, Permission) }, {}),
  setOwner: call('SetOwner', { src, username: optional(2, string), groupname: optional(3, string) }, {}),
  setReplication: call(
    'SetReplication',
    { src, replication: required(2, uint32) },
    { result: required(1, bool) },
  ),
  /** A time of -1 stays as it is. */
  setTimes: call('SetTimes', { src, mtime: required(2, uint64), atime: required(3, uint64) }, {}),
};
