import { NO_POLICY_ID, policyWithId, type StoragePolicy } from '../../../shared/hdfs/storage-policy.ts';
import type { Inode } from './inode.ts';

/** The inode's own policy, or else that of the nearest folder above it that has one. */
export function policyIdOf(inode: Inode | undefined): number {
  return inode ? (inode.access.storagePolicyId ?? policyIdOf(inode.parent)) : NO_POLICY_ID;
}

/** `wantedTypes` tells what it means for a number of replicas. */
export function policyOf(inode: Inode): StoragePolicy {
  return policyWithId(policyIdOf(inode));
}
