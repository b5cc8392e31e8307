import {
  type Decoded,
  defaulted,
  LONG_MAX,
  message,
  optional,
  repeated,
  required,
  string,
  uint64,
} from '../../schema.ts';
import { StorageType } from '../types.ts';
import { call } from './call.ts';

/** In `setQuota`, leaves a quota as it is. */
export const QUOTA_UNCHANGED = LONG_MAX;
/** No limit. In `setQuota`, clears a quota. */
export const NO_QUOTA = -1;

const TypeQuota = message('hadoop.hdfs.StorageTypeQuotaInfoProto', {
  type: defaulted(1, StorageType, 'DISK'),
  quota: required(2, uint64),
  consumed: required(3, uint64),
});

const TypeQuotas = message('hadoop.hdfs.StorageTypeQuotaInfosProto', { types: repeated(1, TypeQuota) });

/** The `snapshot` figures are the part of the others that only snapshots hold. */
export const ContentSummary = message('hadoop.hdfs.ContentSummaryProto', {
  length: required(1, uint64),
  fileCount: required(2, uint64),
  directoryCount: required(3, uint64),
  quota: required(4, uint64),
  spaceConsumed: required(5, uint64),
  spaceQuota: required(6, uint64),
  typeQuotas: optional(7, TypeQuotas),
  snapshotLength: optional(8, uint64),
  snapshotFileCount: optional(9, uint64),
  snapshotDirectoryCount: optional(10, uint64),
  snapshotSpaceConsumed: optional(11, uint64),
  erasureCodingPolicy: optional(12, string),
});
export type ContentSummary = Decoded<typeof ContentSummary>;

export const QuotaUsage = message('hadoop.hdfs.QuotaUsageProto', {
  fileAndDirectoryCount: required(1, uint64),
  quota: required(2, uint64),
  spaceConsumed: required(3, uint64),
  spaceQuota: required(4, uint64),
  typeQuotas: optional(5, TypeQuotas),
});
export type QuotaUsage = Decoded<typeof QuotaUsage>;

const path = required(1, string);

export const quotaMethods = {
  getContentSummary: call('GetContentSummary', { path }, { summary: required(1, ContentSummary) }),
  getQuotaUsage: call('GetQuotaUsage', { path }, { usage: required(1, QuotaUsage) }),
  /** With a `storageType`, `spaceQuota` is for that type, and `nameQuota` must be `QUOTA_UNCHANGED`. */
  setQuota: call(
    'SetQuota',
    {
      path,
      nameQuota: required(2, uint64),
      spaceQuota: required(3, uint64),
      storageType: optional(4, StorageType),
    },
    {},
  ),
};
