import type { StorageType } from '../protocol/hdfs/types.ts';

/** Which kinds of storage a file's replicas belong on. */
export type StoragePolicy = Readonly<{
  id: number;
  name: string;
  /** One for each replica, and the last for all further ones. */
  storageTypes: readonly StorageType[];
  /** What a new block takes where a type has no room. */
  creationFallbacks: readonly StorageType[];
  /** The same, for a copy of a block. */
  replicationFallbacks: readonly StorageType[];
}>;

/** In a file's status: neither it nor any folder above it has a policy. */
export const NO_POLICY_ID = 0;

function policy(
  id: number,
  name: string,
  storageTypes: readonly StorageType[],
  creationFallbacks = storageTypes,
  replicationFallbacks = creationFallbacks,
): StoragePolicy {
  return { id, name, storageTypes, creationFallbacks, replicationFallbacks };
}

/** The default. */
export const HOT = policy(7, 'HOT', ['DISK'], [], ['ARCHIVE']);
/** A file takes this one when it is created, and keeps it. */
export const LAZY_PERSIST = policy(15, 'LAZY_PERSIST', ['RAM_DISK', 'DISK'], ['DISK']);

/** Hadoop's policies, under its ids. */
export const STORAGE_POLICIES: readonly StoragePolicy[] = [
  policy(1, 'PROVIDED', ['PROVIDED', 'DISK']),
  policy(2, 'COLD', ['ARCHIVE'], []),
  policy(5, 'WARM', ['DISK', 'ARCHIVE']),
  HOT,
  policy(10, 'ONE_SSD', ['SSD', 'DISK']),
  policy(12, 'ALL_SSD', ['SSD'], ['DISK']),
  policy(14, 'ALL_NVDIMM', ['NVDIMM'], ['DISK']),
  LAZY_PERSIST,
];

export function policyWithId(id: number): StoragePolicy {
  return STORAGE_POLICIES.find((candidate) => candidate.id === id) ?? HOT;
}

export function policyNamed(name: string): StoragePolicy | undefined {
  return STORAGE_POLICIES.find((candidate) => candidate.name === name.toUpperCase());
}

/** A type for each replica. RAM_DISK is never among them, since a replica only passes through it. */
export function wantedTypes({ storageTypes }: StoragePolicy, replication: number): StorageType[] {
  const lasting = storageTypes.filter((type) => type !== 'RAM_DISK');
  return Array.from({ length: replication }, (_, index) => lasting[index] ?? lasting.at(-1) ?? 'DISK');
}

/** The types that are left when each of `taken` has cancelled one of its kind. */
export function typesWithout(types: readonly StorageType[], taken: readonly StorageType[]): StorageType[] {
  const left = [...types];
  for (const type of taken) if (left.includes(type)) left.splice(left.indexOf(type), 1);
  return left;
}

/** As Hadoop prints it. */
export function describePolicy(policy: StoragePolicy): string {
  const lists = (['storageTypes', 'creationFallbacks', 'replicationFallbacks'] as const).map(
    (field) => `${field}=[${policy[field].join(', ')}]`,
  );
  return `BlockStoragePolicy{${policy.name}:${policy.id}, ${lists.join(', ')}}`;
}
