import type { StorageType } from '../../../../shared/protocol/hdfs/types.ts';

/** All but RAM_DISK, where a replica doesn't stay. */
export const QUOTA_TYPES = ['SSD', 'DISK', 'ARCHIVE', 'PROVIDED', 'NVDIMM'] as const;

/** A folder's limits: on the number of its files and folders, on all bytes, and on the bytes of each type. */
export type Quota = Readonly<Partial<Record<'names' | 'spaceBytes' | StorageType, number>>>;
