// Datasets whose partitions are made of other partitions, without a look at keys.
import type { Dataset, PartitionOf } from '../dataset.ts';
import type { Operator } from '../plan.ts';
import { samePartitioner } from '../shuffle/partitioner.ts';
import { derived, itemAt, shuffled, sliceOf, transformed } from './dataset.ts';
import type { Engine } from './engine.ts';

const CONCAT = { kind: 'concat' } as const;

/** Parents that are partitioned alike stay so. Otherwise their partitions follow each other. */
export function union(engine: Engine, parents: readonly Dataset[]): Dataset {
  const [first] = parents;
  if (first && parents.every(({ partitioner }) => samePartitioner(partitioner, first.partitioner))) {
    const { partitionCount, partitioner } = first;
    return derived(engine, { name: 'union', partitionCount, partitioner }, { operator: CONCAT, parents });
  }
  const partitionCount = parents.reduce((sum, parent) => sum + parent.partitionCount, 0);
  const inputsOf = (partition: number): PartitionOf[] => {
    let rest = partition;
    for (const dataset of parents) {
      if (rest < dataset.partitionCount) return [{ dataset, partition: rest }];
      rest -= dataset.partitionCount;
    }
    return [];
  };
  return derived(engine, { name: 'union', partitionCount }, { operator: CONCAT, parents, inputsOf });
}

/** Joins neighbouring partitions, so the records keep their order. It never adds partitions. */
export function coalesced(engine: Engine, dataset: Dataset, most: number): Dataset {
  const partitionCount = Math.min(most, dataset.partitionCount);
  const inputsOf = (index: number): PartitionOf[] => {
    const [from, to] = sliceOf(dataset.partitionCount, index, partitionCount);
    return Array.from({ length: to - from }, (_, offset) => ({ dataset, partition: from + offset }));
  };
  return derived(
    engine,
    { name: 'coalesce', partitionCount },
    { operator: CONCAT, parents: [dataset], inputsOf },
  );
}

export function repartitioned(engine: Engine, dataset: Dataset, partitionCount: number): Dataset {
  const dealt = transformed(engine, 'repartition', dataset, { kind: 'deal', partitionCount });
  const gathered = shuffled(engine, 'repartition', dealt, { kind: 'hash', partitionCount });
  return transformed(engine, 'repartition', gathered, { kind: 'values' });
}

export function cartesian(engine: Engine, parents: readonly Dataset[]): Dataset {
  const [left, right] = [itemAt(parents, 0), itemAt(parents, 1)];
  const inputsOf = (partition: number): PartitionOf[] => [
    { dataset: left, partition: Math.floor(partition / right.partitionCount) },
    { dataset: right, partition: partition % right.partitionCount },
  ];
  const shape = { name: 'cartesian', partitionCount: left.partitionCount * right.partitionCount };
  return derived(engine, shape, { operator: { kind: 'cartesian' }, parents, inputsOf });
}

/** The operator gets the same partition of each parent. */
export function zipped(
  engine: Engine,
  name: string,
  parents: readonly Dataset[],
  operator: Operator,
): Dataset {
  const counts = parents.map(({ partitionCount }) => partitionCount);
  if (new Set(counts).size > 1) {
    throw new RangeError(`${name} needs RDDs with as many partitions, but they have ${counts.join(' and ')}`);
  }
  return derived(engine, { name, partitionCount: itemAt(counts, 0) }, { operator, parents });
}

/** Runs a job that counts all partitions but the last. */
export async function withIndex(engine: Engine, dataset: Dataset): Promise<Dataset> {
  const allButLast = [...Array(dataset.partitionCount).keys()].slice(0, -1);
  const starts = [0];
  for (const size of await partitionSizes(engine, 'zipWithIndex', dataset, allButLast)) {
    starts.push(itemAt(starts, starts.length - 1) + size);
  }
  return transformed(engine, 'zipWithIndex', dataset, { kind: 'number', starts, stride: 1 });
}

export function withUniqueId(engine: Engine, dataset: Dataset): Dataset {
  const stride = dataset.partitionCount;
  return transformed(engine, 'zipWithUniqueId', dataset, {
    kind: 'number',
    starts: [...Array(stride).keys()],
    stride,
  });
}

/** The size of a partition that is left out is 0. */
export async function partitionSizes(
  engine: Engine,
  name: string,
  dataset: Dataset,
  only?: readonly number[],
): Promise<number[]> {
  const counts = await engine.run(name, transformed(engine, name, dataset, { kind: 'count' }), only);
  const sizes = new Array<number>(dataset.partitionCount).fill(0);
  for (const [partition, count] of counts as [number, number][])
    sizes[partition] = itemAt(sizes, partition) + count;
  return sizes;
}
