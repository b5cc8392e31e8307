import type { KeySample, Partitioner } from '../plan.ts';
import { hashKey } from '../records/keys.ts';
import { compareKeys, countWhile } from '../records/order.ts';

export function partitionCountOf(partitioner: Partitioner): number {
  return partitioner.kind === 'range' ? partitioner.bounds.length + 1 : partitioner.partitionCount;
}

/** Whether both are known, and known to put each key in the same partition. */
export function samePartitioner(a: Partitioner | undefined, b: Partitioner | undefined): boolean {
  if (!a || !b || partitionCountOf(a) !== partitionCountOf(b)) return false;
  if (a.kind === 'custom' && b.kind === 'custom') return a.custom === b.custom;
  return a === b || (a.kind === 'hash' && b.kind === 'hash');
}

export function partitionFunction(partitioner: Partitioner): (key: unknown) => number {
  if (partitioner.kind === 'hash') {
    const count = partitioner.partitionCount;
    return (key) => ((hashKey(key) % count) + count) % count;
  }
  if (partitioner.kind === 'custom') {
    const { custom, partitionCount } = partitioner;
    return (key) => {
      const partition = custom.getPartition(key);
      if (Number.isInteger(partition) && partition >= 0 && partition < partitionCount) return partition;
      throw new RangeError(
        `getPartition must return a whole number from 0 to ${partitionCount - 1}, but returned ${partition}`,
      );
    };
  }
  const { bounds, ascending } = partitioner;
  return (key) => (ascending ? rangeOf(key, bounds) : bounds.length - rangeOf(key, bounds));
}

function rangeOf(key: unknown, bounds: readonly unknown[]): number {
  return countWhile(bounds, (bound) => compareKeys(key, bound) > 0);
}

/** Cuts the keys into ranges of about as many records each. Few distinct keys give fewer ranges. */
export function rangeBounds(samples: readonly KeySample[], mostRanges: number): unknown[] {
  const candidates = samples
    .flatMap(({ recordCount, keys }) => keys.map((key) => ({ key, standsFor: recordCount / keys.length })))
    .sort((a, b) => compareKeys(a.key, b.key));
  const rangeCount = Math.min(mostRanges, candidates.length);
  const recordsPerRange = samples.reduce((sum, { recordCount }) => sum + recordCount, 0) / rangeCount;
  const bounds: unknown[] = [];
  let recordsSoFar = 0;
  for (const { key, standsFor } of candidates) {
    if (bounds.length === rangeCount - 1) break;
    recordsSoFar += standsFor;
    const rangeIsFull = recordsSoFar >= recordsPerRange * (bounds.length + 1);
    if (rangeIsFull && (bounds.length === 0 || compareKeys(key, bounds.at(-1)) > 0)) bounds.push(key);
  }
  return bounds;
}
