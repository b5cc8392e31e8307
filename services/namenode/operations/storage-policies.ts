import {
  describePolicy,
  LAZY_PERSIST,
  policyNamed,
  STORAGE_POLICIES,
  type StoragePolicy,
} from '../../../shared/hdfs/storage-policy.ts';
import {
  FileNotFoundException,
  HadoopIllegalArgumentException,
  IOException,
} from '../../../shared/protocol/exceptions.ts';
import type {
  BlockStoragePolicy,
  storagePolicyMethods,
} from '../../../shared/protocol/hdfs/client/storage-policies.ts';
import type { Encodable } from '../../../shared/protocol/schema.ts';
import { File, type Inode } from '../state/inode.ts';
import { policyOf } from '../state/storage-policies.ts';
import { lookUp, lookUpToRead } from './lookup.ts';
import type { Context, Operations } from './operation.ts';

export const storagePolicyOperations: Operations<typeof storagePolicyMethods> = {
  setStoragePolicy(context, { src, policyName }) {
    checkMayChange(context, 'set', src);
    const policy = policyNamed(policyName);
    if (!policy)
      throw HadoopIllegalArgumentException(`Cannot find a block policy with the name ${policyName}`);
    changePolicy(context, src, policy);
    return {};
  },

  unsetStoragePolicy(context, { src }) {
    checkMayChange(context, 'unset', src);
    changePolicy(context, src, undefined);
    return {};
  },

  getStoragePolicy: (context, { src }) => ({ policy: toWire(policyOf(inodeAt(context, src, 'READ'))) }),

  getStoragePolicies: () => ({ policies: STORAGE_POLICIES.map(toWire) }),
};

/** A new file that asks for LAZY_PERSIST, or inherits it, keeps it wherever it is moved. */
export function fixLazyPersist(context: Context, file: Inode, isAskedFor: boolean): void {
  if (isAskedFor || policyOf(file) === LAZY_PERSIST) commitPolicy(context, file, LAZY_PERSIST);
}

function checkMayChange({ settings, safeMode }: Context, verb: 'set' | 'unset', src: string): void {
  if (!settings.storagePoliciesEnabled) {
    throw IOException(`Failed to ${verb} storage policy since dfs.storage.policy.enabled is set to false.`);
  }
  safeMode.refuse(`Cannot ${verb} storage policy for ${src}`);
}

function changePolicy(context: Context, src: string, policy: StoragePolicy | undefined): void {
  const inode = inodeAt(context, src, 'WRITE');
  if (inode instanceof File && policy === LAZY_PERSIST) {
    throw HadoopIllegalArgumentException(
      `Policy ${describePolicy(policy)} cannot be set after file creation.`,
    );
  }
  if (inode instanceof File && inode.access.storagePolicyId === LAZY_PERSIST.id) {
    throw HadoopIllegalArgumentException(
      'Existing policy LAZY_PERSIST cannot be changed after file creation.',
    );
  }
  commitPolicy(context, inode, policy);
}

function commitPolicy(context: Context, { id, access }: Inode, policy: StoragePolicy | undefined): void {
  context.commit({ kind: 'setAccess', id, access: { ...access, storagePolicyId: policy?.id } });
}

function inodeAt(context: Context, src: string, action: 'READ' | 'WRITE'): Inode {
  const { inode } = action === 'READ' ? lookUpToRead(context, src) : lookUp(context, src);
  if (!inode) throw FileNotFoundException(`File/Directory does not exist: ${src}`);
  context.permissions.check(inode, action);
  return inode;
}

function toWire(policy: StoragePolicy): Encodable<typeof BlockStoragePolicy> {
  return {
    policyId: policy.id,
    name: policy.name,
    creationPolicy: { storageTypes: policy.storageTypes },
    creationFallbackPolicy: { storageTypes: policy.creationFallbacks },
    replicationFallbackPolicy: { storageTypes: policy.replicationFallbacks },
  };
}
