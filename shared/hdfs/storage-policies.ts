import type { BlockStoragePolicy } from '../protocol/hdfs/client/storage-policies.ts';
import type { StoragePolicy } from './storage-policy.ts';
import { Topic } from './topic.ts';

export class StoragePolicies extends Topic {
  async list(): Promise<StoragePolicy[]> {
    return (await this.nameNode.call('getStoragePolicies', {})).policies.map(fromWire);
  }

  /** The path's own policy, an inherited one, or the default. */
  async get(path: string): Promise<StoragePolicy> {
    return fromWire((await this.nameNode.call('getStoragePolicy', { src: this.resolve(path) })).policy);
  }

  /** Applies to new blocks. The mover brings the existing ones in line. */
  async set(path: string, policyName: string): Promise<void> {
    await this.nameNode.call('setStoragePolicy', { src: this.resolve(path), policyName });
  }

  async unset(path: string): Promise<void> {
    await this.nameNode.call('unsetStoragePolicy', { src: this.resolve(path) });
  }
}

function fromWire(policy: BlockStoragePolicy): StoragePolicy {
  return {
    id: policy.policyId,
    name: policy.name,
    storageTypes: policy.creationPolicy.storageTypes,
    creationFallbacks: policy.creationFallbackPolicy?.storageTypes ?? [],
    replicationFallbacks: policy.replicationFallbackPolicy?.storageTypes ?? [],
  };
}
