import { method } from '../../protocol.ts';
import { bool, enumeration, int64, message, optional, required, string, uint64 } from '../../schema.ts';
import { Token } from '../../security.ts';
import { ServerDefaults } from '../types.ts';
import { call } from './call.ts';

export const HaServiceState = enumeration('hadoop.common.HAServiceStateProto', {
  INITIALIZING: 0,
  ACTIVE: 1,
  STANDBY: 2,
  OBSERVER: 3,
});

const src = required(1, string);

/** Questions about the file system as a whole, and about the features that it has switched on. */
export const serverMethods = {
  getServerDefaults: call('GetServerDefaults', {}, { serverDefaults: required(1, ServerDefaults) }),
  getFsStats: method(
    message('hadoop.hdfs.GetFsStatusRequestProto', {}),
    message('hadoop.hdfs.GetFsStatsResponseProto', {
      capacity: required(1, uint64),
      used: required(2, uint64),
      remaining: required(3, uint64),
      underReplicated: required(4, uint64),
      corruptBlocks: required(5, uint64),
      missingBlocks: required(6, uint64),
      missingReplOneBlocks: optional(7, uint64),
      blocksInFuture: optional(8, uint64),
      pendingDeletionBlocks: optional(9, uint64),
    }),
  ),
  getHAServiceState: call('HAServiceState', {}, { state: required(1, HaServiceState) }),
  msync: call('Msync', {}, {}),
  getEnclosingRoot: call(
    'GetEnclosingRoot',
    { src: optional(1, string) },
    { enclosingRootPath: optional(1, string) },
  ),
  getEZForPath: call('GetEZForPath', { src }, {}),
  listEncryptionZones: call(
    'ListEncryptionZones',
    { id: required(1, int64) },
    { hasMore: required(2, bool) },
  ),
  getErasureCodingPolicy: call('GetErasureCodingPolicy', { src }, {}),
  getDelegationToken: method(
    message('hadoop.common.GetDelegationTokenRequestProto', { renewer: required(1, string) }),
    message('hadoop.common.GetDelegationTokenResponseProto', { token: optional(1, Token) }),
  ),
};
