import type { KeySample, Partitioner } from '../plan.ts';
import { hashKey } from '../records/keys.ts';
import { compareKeys } from '../records/order.ts';

export function partitionCountOf(partitioner: Partitioner): number {
  return partitioner.kind === 'hash' ? partitioner.partitionCount : partitioner.bounds.length + 1;
}

export function partitionFunction(partitioner: Partitioner): (key: unknown) => number {
  if (partitioner.kind === 'hash') {
    const count = partitioner.partitionCount;
    return (key) => ((hashKey(key) % count) + count) % count;
  }
  const { bounds, ascending } = partitioner;
  return (key) => (ascending ? rangeOf(key, bounds) : bounds.length - rangeOf(key, bounds));
}

function rangeOf(key: unknown, bounds: readonly unknown[]): number {
  let low = 0;
  for (let high = bounds.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (compareKeys(key, bounds[middle]) > 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Cuts the keys into ranges of about as many records each. Few distinct keys give fewer ranges. */
export function rangeBounds(samples: readonly KeySample[], rangeCount: number): unknown[] {
  const candidates = samples
    .flatMap(({ recordCount, keys }) => keys.map((key) => ({ key, standsFor: recordCount / keys.length })))
    .sort((a, b) => compareKeys(a.key, b.key));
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
