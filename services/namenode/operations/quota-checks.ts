import {
  DSQuotaExceededException,
  NSQuotaExceededException,
  QuotaByStorageTypeExceededException,
} from '../../../shared/protocol/hdfs/exceptions.ts';
import { formatBytes } from '../../../shared/util/sizes.ts';
import type { Block } from '../state/block.ts';
import { Directory, type File, type Inode } from '../state/inode.ts';
import { QUOTA_TYPES, type Quota } from '../state/quotas/quota.ts';
import {
  chargedBytes,
  minus,
  NO_USAGE,
  namesOf,
  plus,
  type Usage,
  underPolicy,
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
  // A snapshot may already be paying for more replicas than the file asks for.
  const changeOf = (block: Block): Usage =>
    minus(
      usageOfReplicas(chargedBytes(block), replication),
      usageOfReplicas(chargedBytes(block), context.state.blocks.replicationOf(block)),
    );
  checkQuotas(context, owner, () =>
    files.flatMap(({ blocks }) => blocks).reduce((sum, block) => plus(sum, changeOf(block)), NO_USAGE),
  );
}

/** A folder that holds both ends of a move gains nothing by it, unless a snapshot keeps the old place. */
export function checkMoveQuota(context: Context, inode: Inode, parent: Directory, replaced?: Inode): void {
  const { accounts } = context.state;
  const change = (): Usage =>
    minus(accounts.portableUsageOf(inode), replaced ? accounts.portableUsageOf(replaced) : NO_USAGE);
  const mayGain = (directory: Directory): boolean =>
    !inode.isWithin(directory) || mayCountTwice(context, inode, parent);
  checkQuotas(context, parent, change, mayGain);
}

/** Hadoop's test: the destination's latest snapshot predates the innermost folder around both ends. */
function mayCountTwice({ state }: Context, inode: Inode, parent: Directory): boolean {
  const latest = state.snapshots.folderAround(parent)?.latest;
  if (!latest) return false;
  let common = parent;
  while (common.parent && !inode.isWithin(common)) common = common.parent;
  if (latest.folder.directory.isWithin(common)) return true;
  return latest.namesOf(common.id) !== undefined && !latest.saved.get(common.id)?.leftBehind;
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
