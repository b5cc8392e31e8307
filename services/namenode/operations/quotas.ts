import { FileNotFoundException, IllegalArgumentException } from '../../../shared/protocol/exceptions.ts';
import {
  NO_QUOTA,
  QUOTA_UNCHANGED,
  type QuotaUsage,
  type quotaMethods,
} from '../../../shared/protocol/hdfs/client/quotas.ts';
import { UnsupportedActionException } from '../../../shared/protocol/hdfs/exceptions.ts';
import { LONG_MAX } from '../../../shared/protocol/schema.ts';
import { Directory, File, type Inode } from '../state/inode.ts';
import { ROOT_ID } from '../state/namespace.ts';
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
import { DOT_SNAPSHOT, isDotSnapshot } from '../state/snapshots/views.ts';
import { policyIdOf } from '../state/storage-policies.ts';
import { directoryAt, lookUp, lookUpToRead } from './lookup.ts';
import type { Context, Operations } from './operation.ts';

export const quotaOperations: Operations<typeof quotaMethods> = {
  getContentSummary(context, { path }) {
    const { inode } = lookUpToRead(context, path);
    if (!inode || inode.name === DOT_SNAPSHOT) throw FileNotFoundException(`File does not exist: ${path}`);
    if (!context.permissions.isSuperuser) checkListable(context, inode);
    const usage = summaryOf(context, inode);
    const retained = retainedWithin(context, inode);
    return {
      summary: {
        ...againstQuota(quotaHolder(context, inode), usage),
        length: usage.lengthBytes,
        fileCount: usage.files,
        directoryCount: usage.directories,
        snapshotLength: retained.lengthBytes,
        snapshotFileCount: retained.files,
        snapshotDirectoryCount: retained.directories,
        snapshotSpaceConsumed: retained.spaceBytes,
        erasureCodingPolicy: inode instanceof Directory ? '' : 'Replicated',
      },
    };
  },

  getQuotaUsage(context, { path }) {
    const { inode } = lookUpToRead(context, path);
    if (!inode || inode.name === DOT_SNAPSHOT) {
      throw FileNotFoundException(`File/Directory does not exist: ${path}`);
    }
    context.permissions.checkSubtree(inode, 'READ_EXECUTE');
    const holder = quotaHolder(context, inode);
    const hasQuota = holder.id === ROOT_ID || (holder instanceof Directory && holder.quota);
    const usage = hasQuota ? countersOf(context, holder) : summaryOf(context, inode);
    return {
      usage: { ...againstQuota(holder, usage), fileAndDirectoryCount: namesOf(usage) },
    };
  },

  setQuota(context, { path, nameQuota, spaceQuota, storageType }) {
    context.permissions.checkSuperuser(quotaCommand(nameQuota, spaceQuota));
    context.safeMode.refuse(`Cannot set quota on ${path}`);
    const resolved = lookUp(context, path);
    if (nameQuota < NO_QUOTA || spaceQuota < NO_QUOTA) {
      throw IllegalArgumentException(`Illegal value for nsQuota or ssQuota : ${nameQuota} and ${spaceQuota}`);
    }
    if (storageType && nameQuota !== QUOTA_UNCHANGED) {
      throw UnsupportedActionException(
        `Failed to set quota by storage type because nsQuota value is illegal ${nameQuota}`,
      );
    }
    const { id, quota } = directoryAt(resolved);
    const changes = { names: nameQuota, [storageType ?? 'spaceBytes']: spaceQuota };
    context.commit({ kind: 'setQuota', id, quota: changed(quota, changes) });
    return {};
  },
};

/** Hadoop's name for what a call of `setQuota` does. */
export function quotaCommand(nameQuota: number, spaceQuota: number): string {
  if (spaceQuota === QUOTA_UNCHANGED) return nameQuota === NO_QUOTA ? 'clearQuota' : 'setQuota';
  return nameQuota === QUOTA_UNCHANGED && spaceQuota === NO_QUOTA ? 'clearSpaceQuota' : 'setSpaceQuota';
}

function changed(quota: Quota | undefined, changes: Record<string, number>): Quota | undefined {
  const given = Object.entries(changes).filter(([, limit]) => limit !== QUOTA_UNCHANGED);
  const limits = [...new Map([...Object.entries(quota ?? {}), ...given])].filter(
    ([, limit]) => limit !== NO_QUOTA,
  );
  return limits.length > 0 ? Object.fromEntries(limits) : undefined;
}

/** A folder within a snapshot is reported with the quotas that it has now. */
function quotaHolder({ state }: Context, inode: Inode): Inode {
  return isSnapshotTop(inode) ? inode : (state.namespace.find(inode.id) ?? inode);
}

/** Hadoop gives a snapshot's top a copy of the folder's quotas, and counts nothing beneath it against them. */
function countersOf({ state }: Context, holder: Inode): Usage {
  return isSnapshotTop(holder) ? usageOfNames(0, 1) : state.accounts.usageOf(holder);
}

function isSnapshotTop({ parent }: Inode): boolean {
  return parent !== undefined && isDotSnapshot(parent);
}

function againstQuota(inode: Inode, usage: Usage): Omit<QuotaUsage, 'fileAndDirectoryCount'> {
  const quota = (inode instanceof Directory && inode.quota) || {};
  const types = QUOTA_TYPES.map((type) => ({ type, quota: quota[type] ?? NO_QUOTA, consumed: usage[type] }));
  return {
    quota: quota.names ?? (inode.id === ROOT_ID ? LONG_MAX : NO_QUOTA),
    spaceQuota: quota.spaceBytes ?? NO_QUOTA,
    spaceConsumed: usage.spaceBytes,
    typeQuotas: { types },
  };
}

/** A summary's total space includes what files have reserved or keep for snapshots, but its types don't. */
function summaryOf(context: Context, top: Inode): Usage {
  const { state } = context;
  if (state.namespace.find(top.id) !== top) return pastSummaryOf(context, top);
  let extra = NO_USAGE;
  for (const { files } of state.leases.byClient.values()) {
    for (const file of files) {
      if (!file.isWithin(top)) continue;
      const unwritten = minus(usageOfFile(file), usageOfReplicas(file.lengthBytes, file.replication));
      extra = plus(extra, underPolicy(unwritten, policyIdOf(file)));
    }
  }
  for (const payer of state.snapshots.charges.payersWithin(top)) {
    if (payer instanceof File)
      extra = plus(extra, underPolicy(state.accounts.retainedBy(payer), policyIdOf(payer)));
  }
  return minus(state.accounts.usageOf(top), { ...extra, files: 0, lengthBytes: 0, spaceBytes: 0 });
}

/** Within a snapshot, Hadoop takes a file's types from the replication and policy that it has now. */
function pastSummaryOf(context: Context, inode: Inode): Usage {
  if (inode instanceof Directory) {
    return [...inode.children].reduce(
      (sum, child) => plus(sum, pastSummaryOf(context, child)),
      usageOfNames(0, 1),
    );
  }
  const { namespace, snapshots } = context.state;
  const { lengthBytes } = inode;
  // The blocks of a file that has changed since may have grown.
  const hasChanged = snapshots.charges.hasVersions(inode.id);
  const spaceBytes = hasChanged ? lengthBytes * inode.replication : usageOfFile(inode).spaceBytes;
  const present = namespace.find(inode.id);
  const latest = present instanceof File ? present : snapshots.charges.lastVersionOf(inode.id)?.file;
  const replicas = usageOfReplicas(lengthBytes, (latest ?? inode).replication);
  return { ...underPolicy(replicas, latestPolicyId(context, inode.id)), files: 1, lengthBytes, spaceBytes };
}

/** What has been deleted has the policy that it had last, or else that of the folder that it was in. */
function latestPolicyId(context: Context, id: number | undefined): number | undefined {
  if (id === undefined) return undefined;
  const present = context.state.namespace.find(id);
  if (present) return policyIdOf(present);
  const last = context.state.snapshots.charges.lastVersionOf(id);
  return last?.access.storagePolicyId ?? latestPolicyId(context, last?.parentId);
}

/** What has been deleted or moved, and is still in a snapshot. */
function retainedWithin({ state }: Context, top: Inode): Usage {
  return state.snapshots.charges
    .payersWithin(top)
    .filter((payer) => payer instanceof Directory)
    .reduce((sum, directory) => plus(sum, state.accounts.retainedBy(directory)), NO_USAGE);
}

/** Unlike `checkSubtree`, takes no notice of sticky bits. */
function checkListable(context: Context, inode: Inode): void {
  if (!(inode instanceof Directory)) return;
  context.permissions.check(inode, 'READ_EXECUTE');
  for (const child of inode.children) checkListable(context, child);
}
