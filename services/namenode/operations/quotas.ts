import { FileNotFoundException, IllegalArgumentException } from '../../../shared/protocol/exceptions.ts';
import {
  NO_QUOTA,
  QUOTA_UNCHANGED,
  type QuotaUsage,
  type quotaMethods,
} from '../../../shared/protocol/hdfs/client/quotas.ts';
import { UnsupportedActionException } from '../../../shared/protocol/hdfs/exceptions.ts';
import { LONG_MAX } from '../../../shared/protocol/schema.ts';
import { Directory, type Inode } from '../state/inode.ts';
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
    const usage = context.state.accounts.usageOf(inode);
    const retained = retainedWithin(context, inode);
    return {
      summary: {
        ...againstQuota(quotaHolder(context, inode), minus(usage, reservedByTypeWithin(context, inode))),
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
    const usage = context.state.accounts.usageOf(inode);
    return {
      usage: { ...againstQuota(quotaHolder(context, inode), usage), fileAndDirectoryCount: namesOf(usage) },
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
  const isSnapshotTop = inode.parent !== undefined && isDotSnapshot(inode.parent);
  return isSnapshotTop ? inode : (state.namespace.find(inode.id) ?? inode);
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

/** A summary counts the room that open files have reserved in its total space, but not under any type. */
function reservedByTypeWithin({ state }: Context, top: Inode): Usage {
  let reserved = NO_USAGE;
  for (const { files } of state.leases.byClient.values()) {
    for (const file of files) {
      if (!file.isWithin(top)) continue;
      const unwritten = minus(usageOfFile(file), usageOfReplicas(file.lengthBytes, file.replication));
      reserved = plus(reserved, underPolicy(unwritten, policyIdOf(file)));
    }
  }
  return { ...reserved, spaceBytes: 0 };
}

function retainedWithin({ state }: Context, top: Inode): Usage {
  return state.snapshots
    .foldersWithin(top)
    .reduce((sum, { directory }) => plus(sum, state.accounts.retainedBy(directory)), NO_USAGE);
}

/** Unlike `checkSubtree`, takes no notice of sticky bits. */
function checkListable(context: Context, inode: Inode): void {
  if (!(inode instanceof Directory)) return;
  context.permissions.check(inode, 'READ_EXECUTE');
  for (const child of inode.children) checkListable(context, child);
}
