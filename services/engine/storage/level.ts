/** Where a persisted partition may be kept, and on how many executors. */
export type Storage = Readonly<{ memory: boolean; disk: boolean; copies: number }>;

const MEMORY = { memory: true, disk: false, copies: 1 };
const DISK = { memory: false, disk: true, copies: 1 };
const BOTH = { memory: true, disk: true, copies: 1 };

/** Records are always kept as bytes, as in PySpark, so no function can change what a later job reads. */
const STORAGE = {
  MEMORY_ONLY: MEMORY,
  MEMORY_ONLY_2: { ...MEMORY, copies: 2 },
  MEMORY_ONLY_SER: MEMORY,
  MEMORY_ONLY_SER_2: { ...MEMORY, copies: 2 },
  MEMORY_AND_DISK: BOTH,
  MEMORY_AND_DISK_2: { ...BOTH, copies: 2 },
  MEMORY_AND_DISK_SER: BOTH,
  MEMORY_AND_DISK_SER_2: { ...BOTH, copies: 2 },
  MEMORY_AND_DISK_DESER: BOTH,
  DISK_ONLY: DISK,
  DISK_ONLY_2: { ...DISK, copies: 2 },
  DISK_ONLY_3: { ...DISK, copies: 3 },
  OFF_HEAP: BOTH,
  NONE: undefined,
} satisfies Record<string, Storage | undefined>;

export type StorageLevel = keyof typeof STORAGE;

/** Spark's names. `StorageLevel.DISK_ONLY` is the string `'DISK_ONLY'`. */
export const StorageLevel = Object.fromEntries(Object.keys(STORAGE).map((name) => [name, name])) as {
  readonly [Name in StorageLevel]: Name;
};

export function storageOf(level: StorageLevel): Storage | undefined {
  if (Object.hasOwn(STORAGE, level)) return STORAGE[level];
  throw new RangeError(`There is no storage level ${level}. Choose from ${Object.keys(STORAGE).join(', ')}.`);
}
