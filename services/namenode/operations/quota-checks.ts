import {
  DSQuotaExceededException,
  NSQuotaExceededException,
  QuotaByStorageTypeExceededException,
} from '../../../shared/protocol/hdfs/exceptions.ts';
import { formatBytes } from '../../../shared/util/sizes.ts';
import { Directory, type File, type Inode } from '../state/inode.ts';
import { QUOTA_TYPES, type Quota } from '../state/quotas/quota.ts';
import {
  minus,
  NO_USAGE,
  namesOf,
  plus,
  type Usage,
  underPolicy,
  usageOfFile,
  usageOfNames,
  usageOfReplicas,
} from '../state/quotas/usage.ts';
import { policyIdOf } from '../state/storage-policies.ts';
import type { Context } from './operation.ts';

/** For one more file or folder in `parent`. */
export function checkNameQuota(context: Context, parent: Inode | undefined): void {
  checkQuotas(context, parent, () => usageOfNames(1, 0));
}

/** For the file to grow by this much, in each of its replicas. */
export function checkSpaceQuota(context: Context, file: File, sizeBytes: number): void {
  checkQuotas(context, file, () => usageOfReplicas(sizeBytes, file.replication));
}

/** For the files' blocks to belong to `owner`, with this many replicas. */
export function checkReplicationQuota(
  context: Context,
  files: readonly File[],
  owner: File,
  replication: number,
): void {
  const changeOf = (file: File): Usage => {
    const now = usageOfFile(file);
    return minus({ ...usageOfReplicas(now.spaceBytes / file.replication, replication), files: 1 }, now);
  };
  checkQuotas(context, owner, () => files.reduce((sum, file) => plus(sum, changeOf(file)), NO_USAGE));
}

/** A folder that holds both ends of a move gains nothing by it. */
export function checkMoveQuota(context: Context, inode: Inode, parent: Directory, replaced?: Inode): void {
  const { accounts } = context.state;
  const change = (): Usage =>
    minus(accounts.portableUsageOf(inode), replaced ? accounts.portableUsageOf(replaced) : NO_USAGE);
  checkQuotas(context, parent, change, (directory) => !inode.isWithin(directory));
}

/** Checks the quotas at and above the inode, innermost first. Where there are none, nothing is counted. */
function checkQuotas(
  { state }: Context,
  at: Inode | undefined,
  change: () => Usage,
  applies = (_directory: Directory): boolean => true,
): void {
  for (let inode = at; inode; inode = inode.parent) {
    if (!(inode instanceof Directory && inode.quota && applies(inode))) continue;
    const growth = underPolicy(change(), policyIdOf(at));
    checkQuota(inode, inode.quota, state.accounts.usageOf(inode), growth);
  }
}

function checkQuota(directory: Directory, quota: Quota, used: Usage, growth: Usage): void {
  const { names, spaceBytes } = quota;
  const nameCount = namesOf(used) + namesOf(growth);
  if (isExceeded(names, nameCount, namesOf(growth))) {
    throw NSQuotaExceededException(
      `The NameSpace quota (directories and files) of directory ${directory.path} is exceeded: ` +
        `quota=${names} file count=${nameCount}`,
    );
  }
  const totalBytes = used.spaceBytes + growth.spaceBytes;
  if (isExceeded(spaceBytes, totalBytes, growth.spaceBytes)) {
    throw DSQuotaExceededException(
      `The DiskSpace quota of ${directory.path} is exceeded: quota = ${spaceBytes} B = ${formatBytes(spaceBytes)} ` +
        `but diskspace consumed = ${totalBytes} B = ${formatBytes(totalBytes)}`,
    );
  }
  for (const type of QUOTA_TYPES) {
    const limitBytes = quota[type];
    const typeBytes = used[type] + growth[type];
    if (!isExceeded(limitBytes, typeBytes, growth[type])) continue;
    throw QuotaByStorageTypeExceededException(
      `Quota by storage type : ${type} on path : ${directory.path} is exceeded. ` +
        `quota = ${formatBytes(limitBytes)} but space consumed = ${formatBytes(typeBytes)}`,
    );
  }
}

/** A folder that is over its quota may still shrink, or stay as it is. */
function isExceeded(limit: number | undefined, total: number, growth: number): limit is number {
  return limit !== undefined && growth > 0 && total > limit;
}
