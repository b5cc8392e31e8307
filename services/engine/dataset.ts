// The graph that every API compiles to, and that the scheduler cuts into stages and tasks.
import type { StageInfo } from './events.ts';
import type { Operator, Partitioner, Recipe } from './plan.ts';
import type { Storage } from './storage/level.ts';

/** Partitions that can be computed independently of each other. */
export type Dataset = {
  /** Unique in its context. Plans and recipes name it by this. */
  readonly id: number;
  readonly name: string;
  readonly partitionCount: number;
  /** For pairs that are known to lie where it would put them. */
  readonly partitioner?: Partitioner;
  /** Set while it is persisted. */
  storage?: Storage;
  /** A checkpoint replaces it, which lets go of the lineage. */
  origin: Origin;
};

export type Origin = Source | Readonly<{ kind: 'shuffle'; stage: Stage }> | Derivation;

export type Source = Readonly<{
  kind: 'source';
  recipeOf(partition: number): Recipe;
  hostsOf(partition: number): readonly string[];
  /** In bytes. With this, small partitions may share a task. */
  sizeOf?(partition: number): number;
}>;

export type Derivation = Readonly<{
  kind: 'derived';
  operator: Operator;
  parents: readonly Dataset[];
  /** The operator's inputs. Without this, they are the same partition of each parent. */
  inputsOf?(partition: number): readonly PartitionOf[];
}>;

export type PartitionOf = Readonly<{ dataset: Dataset; partition: number }>;

/** Computes a dataset, for a shuffle or for the driver. */
export type Stage = {
  readonly info: StageInfo;
  /** The scheduler may put a `detached` copy in its place. */
  dataset: Dataset;
  /** A packed `StagePlan`. It is packed once, so a recomputation runs the very same code. */
  readonly plan: Buffer;
};

export function inputsOf(origin: Derivation, partition: number): readonly PartitionOf[] {
  return origin.inputsOf?.(partition) ?? origin.parents.map((dataset) => ({ dataset, partition }));
}

/** The dataset, and each one that it is derived from without a shuffle, as far back as `isNeeded` allows. */
export function narrowAncestry(last: Dataset, isNeeded = (_: Dataset): boolean => true): Set<Dataset> {
  const found = new Set([last].filter(isNeeded));
  for (const { origin } of found) {
    if (origin.kind === 'derived') for (const parent of origin.parents.filter(isNeeded)) found.add(parent);
  }
  return found;
}

/** The dataset, and each one that it is made from, through shuffles too. */
export function wholeAncestry(last: Dataset): Set<Dataset> {
  const found = new Set([last]);
  for (const { origin } of found) {
    if (origin.kind === 'shuffle') found.add(origin.stage.dataset);
    if (origin.kind === 'derived') for (const parent of origin.parents) found.add(parent);
  }
  return found;
}

/** The stages whose output these datasets are. */
export function shufflesAmong(datasets: Iterable<Dataset>): Stage[] {
  return [...datasets].flatMap(({ origin }) => (origin.kind === 'shuffle' ? origin.stage : []));
}

/** A copy of the narrow lineage, which a later `persist` or checkpoint leaves as it is. */
export function detached(last: Dataset): Dataset {
  const copies = new Map([...narrowAncestry(last)].map((dataset) => [dataset, { ...dataset }]));
  const copyOf = (dataset: Dataset): Dataset => copies.get(dataset) ?? dataset;
  for (const copy of copies.values()) {
    if (copy.origin.kind === 'derived')
      copy.origin = { ...copy.origin, parents: copy.origin.parents.map(copyOf) };
  }
  return copyOf(last);
}
