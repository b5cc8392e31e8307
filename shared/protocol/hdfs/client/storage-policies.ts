import { type Decoded, message, optional, repeated, required, string, uint32 } from '../../schema.ts';
import { StorageType } from '../types.ts';
import { call } from './call.ts';

export const StorageTypes = message('hadoop.hdfs.StorageTypesProto', {
  storageTypes: repeated(1, StorageType),
});

export const BlockStoragePolicy = message('hadoop.hdfs.BlockStoragePolicyProto', {
  policyId: required(1, uint32),
  name: required(2, string),
  creationPolicy: required(3, StorageTypes),
  creationFallbackPolicy: optional(4, StorageTypes),
  replicationFallbackPolicy: optional(5, StorageTypes),
});
export type BlockStoragePolicy = Decoded<typeof BlockStoragePolicy>;

const src = required(1, string);

export const storagePolicyMethods = {
  setStoragePolicy: call('SetStoragePolicy', { src, policyName: required(2, string) }, {}),
  unsetStoragePolicy: call('UnsetStoragePolicy', { src }, {}),
  /** The policy that holds for the path: its own, an inherited one, or the default. */
  getStoragePolicy: call('GetStoragePolicy', { src }, { policy: required(1, BlockStoragePolicy) }),
  getStoragePolicies: call('GetStoragePolicies', {}, { policies: repeated(1, BlockStoragePolicy) }),
};
