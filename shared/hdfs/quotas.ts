import { IllegalArgumentException } from '../protocol/exceptions.ts';
import * as wire from '../protocol/hdfs/client/quotas.ts';
import type { StorageType } from '../protocol/hdfs/types.ts';
import { Topic } from './topic.ts';
import type { ContentSummary, Quota, QuotaUsage } from './types.ts';

/** Null clears a limit. One that is left out stays as it is. */
export type QuotaLimits = Readonly<{ names?: number | null; spaceBytes?: number | null }>;

/** Limits on a directory's whole tree. Only the superuser may set them. */
export class Quotas extends Topic {
  /** Quicker than a content summary where the directory has a quota. */
  async usage(path: string): Promise<QuotaUsage> {
    const { usage } = await this.nameNode.call('getQuotaUsage', { path: this.resolve(path) });
    return toQuotaUsage(usage, usage.fileAndDirectoryCount);
  }

  async set(path: string, { names, spaceBytes }: QuotaLimits): Promise<void> {
    await this.nameNode.call('setQuota', {
      path: this.resolve(path),
      nameQuota: toWireLimit(names, 1),
      spaceQuota: toWireLimit(spaceBytes, 0),
    });
  }

  /** Null clears the limit. */
  async setForType(path: string, storageType: StorageType, spaceBytes: number | null): Promise<void> {
    await this.nameNode.call('setQuota', {
      path: this.resolve(path),
      nameQuota: wire.QUOTA_UNCHANGED,
      spaceQuota: toWireLimit(spaceBytes, 0),
      storageType,
    });
  }
}

export function toContentSummary(summary: wire.ContentSummary): ContentSummary {
  return {
    sizeBytes: summary.length,
    consumedBytes: summary.spaceConsumed,
    files: summary.fileCount,
    directories: summary.directoryCount,
    inSnapshots: {
      sizeBytes: summary.snapshotLength ?? 0,
      consumedBytes: summary.snapshotSpaceConsumed ?? 0,
      files: summary.snapshotFileCount ?? 0,
      directories: summary.snapshotDirectoryCount ?? 0,
    },
    quotas: toQuotaUsage(summary, summary.fileCount + summary.directoryCount),
    erasureCodingPolicy: summary.erasureCodingPolicy ?? '',
  };
}

function toQuotaUsage(usage: wire.QuotaUsage | wire.ContentSummary, names: number): QuotaUsage {
  const types = usage.typeQuotas?.types ?? [];
  return {
    names: toQuota(usage.quota, names),
    spaceBytes: toQuota(usage.spaceQuota, usage.spaceConsumed),
    bytesByType: Object.fromEntries(
      types.map(({ type, quota, consumed }) => [type, toQuota(quota, consumed)]),
    ),
  };
}

function toQuota(limit: number, used: number): Quota {
  return limit < 0 ? { used } : { limit, used };
}

function toWireLimit(limit: number | null | undefined, least: number): number {
  if (limit === undefined) return wire.QUOTA_UNCHANGED;
  if (limit === null) return wire.NO_QUOTA;
  if (Number.isInteger(limit) && limit >= least) return limit;
  throw IllegalArgumentException(`This quota must be a whole number of at least ${least}, not ${limit}`);
}
