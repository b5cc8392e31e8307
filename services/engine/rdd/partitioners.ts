// The partitioners that users name, and the one that an operator takes when they name none.

import { type EngineObject, type Travel, travelsAs } from '../code.ts';
import type { Dataset } from '../dataset.ts';
import type { CustomPartitioner, Partitioner } from '../plan.ts';
import type { SortKey } from '../records/order.ts';
import { partitionFunction } from '../shuffle/partitioner.ts';
import type { Reference } from '../variables/handles.ts';
import { type Actions, lineageOf } from './actions.ts';
import { checkFlag, checkFunction, checkPartitionCount } from './arguments.ts';
import type { Engine } from './engine.ts';
import { Once } from './once.ts';
import { sampleRanges } from './sorted.ts';

const resolveKey: unique symbol = Symbol('resolve');

export class HashPartitioner implements CustomPartitioner, EngineObject {
  constructor(readonly numPartitions: number) {
    checkPartitionCount('numPartitions', numPartitions);
  }

  getPartition(key: unknown): number {
    return partitionFunction({ kind: 'hash', partitionCount: this.numPartitions })(key);
  }

  [travelsAs](): Travel {
    if (this.constructor !== HashPartitioner) {
      return { kind: 'refused', reason: 'extends HashPartitioner. Keep one in a property instead' };
    }
    return {
      kind: 'reference',
      reference: { kind: 'hash', partitionCount: this.numPartitions } satisfies Reference,
    };
  }
}

/** Ranges of about as many of the RDD's pairs each. Its keys are sampled when an action first needs them. */
export class RangePartitioner {
  readonly #ranges = new Once<Partitioner>();
  readonly #sample: (engine: Engine) => Promise<Partitioner>;

  constructor(partitions: number, pairs: Actions<readonly [SortKey, unknown]>, ascending = true) {
    checkPartitionCount('partitions', partitions);
    checkFlag('ascending', ascending);
    const lineage = lineageOf('RangePartitioner', pairs);
    this.#sample = async (engine) =>
      sampleRanges(engine, 'RangePartitioner', await lineage.resolve(engine), {
        ascending,
        rangeCount: partitions,
      });
  }

  [resolveKey](engine: Engine): Promise<Partitioner> {
    return this.#ranges.get(() => this.#sample(engine));
  }
}

/** A number stands for a `HashPartitioner` with so many partitions. */
export type Partitioning<K = unknown> = number | CustomPartitioner<K> | RangePartitioner;

export function checkPartitioning(partitioning: Partitioning | undefined): void {
  if (partitioning instanceof RangePartitioner) return;
  if (typeof partitioning !== 'object' || partitioning === null) {
    checkPartitionCount('numPartitions', partitioning);
    return;
  }
  checkPartitionCount("A partitioner's numPartitions", partitioning.numPartitions ?? Number.NaN);
  checkFunction("A partitioner's getPartition", partitioning.getPartition);
}

export async function choosePartitioner(
  engine: Engine,
  parents: readonly Dataset[],
  named: Partitioning | undefined,
): Promise<Partitioner> {
  if (named === undefined) return defaultPartitioner(engine, parents);
  if (typeof named === 'number') return { kind: 'hash', partitionCount: named };
  if (named instanceof RangePartitioner) return named[resolveKey](engine);
  const partitionCount = named.numPartitions;
  // A subclass may place keys otherwise.
  if (named.constructor === HashPartitioner) return { kind: 'hash', partitionCount };
  return { kind: 'custom', partitionCount, custom: named };
}

/** Spark's rule: the widest partitioner among the parents, unless it has ten times too few partitions. */
function defaultPartitioner({ settings }: Engine, parents: readonly Dataset[]): Partitioner {
  const widestFirst = parents.toSorted((a, b) => b.partitionCount - a.partitionCount);
  const mostPartitions = Math.max(widestFirst[0]?.partitionCount ?? 0, 1);
  const partitionCount = settings.parallelism ?? mostPartitions;
  const known = widestFirst.find(({ partitioner }) => partitioner !== undefined);
  if (
    known?.partitioner &&
    (known.partitionCount * 10 > mostPartitions || known.partitionCount >= partitionCount)
  ) {
    return known.partitioner;
  }
  return { kind: 'hash', partitionCount };
}
