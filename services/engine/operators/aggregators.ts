import type { Aggregator } from '../plan.ts';
import { decodeValue } from '../records/codec.ts';
import { typeName } from '../records/exact.ts';

export interface Totalling {
  create(value: unknown): unknown;
  add(total: unknown, value: unknown): unknown;
  merge(a: unknown, b: unknown): unknown;
}

/** `squares` is the sum of the squared distances from the mean. */
export type Moments = Readonly<{ count: number; sum: number; squares: number; min: number; max: number }>;

export const itself = (value: unknown): unknown => value;

export function totallingOf(aggregator: Aggregator): Totalling {
  switch (aggregator.kind) {
    case 'reduce':
      return { create: itself, add: aggregator.merge, merge: aggregator.merge };
    case 'combine':
      return aggregator;
    case 'fold': {
      const { encodedZero, add, merge } = aggregator;
      const zero = decodeValue(encodedZero);
      // `add` may change its total, so each needs a copy of its own.
      const freshZero = (): unknown => (typeof zero === 'object' ? decodeValue(encodedZero) : zero);
      return { create: (value) => add(freshZero(), value), add, merge };
    }
    case 'first':
      return { create: itself, add: itself, merge: itself };
    case 'count':
      return { create: () => 1, add: (total: number) => total + 1, merge: (a: number, b: number) => a + b };
    case 'sum':
      return { create: (value) => plus(typeof value === 'bigint' ? 0n : 0, value), add: plus, merge: plus };
    case 'list':
      return {
        create: (value) => [value],
        add: append,
        merge: (a: unknown[], b: unknown[]) => b.reduce(append, a),
      };
    case 'stats':
      return {
        create: momentsOf,
        add: (total: Moments, value) => mergeMoments(total, momentsOf(value)),
        merge: mergeMoments,
      };
  }
}

function plus(a: unknown, b: unknown): number | bigint {
  if (typeof a === 'number' && typeof b === 'number') return a + b;
  if (typeof a === 'bigint' && typeof b === 'bigint') return a + b;
  throw new TypeError(`Cannot add a value of type ${typeName(b)} to one of type ${typeName(a)}`);
}

function append(list: unknown[], value: unknown): unknown[] {
  list.push(value);
  return list;
}

function momentsOf(value: unknown): Moments {
  if (typeof value === 'number') return { count: 1, sum: value, squares: 0, min: value, max: value };
  throw new TypeError(`Expected a number, but found a value of type ${typeName(value)}`);
}

/** Chan's formula, which stays accurate where the mean is far larger than the spread. */
function mergeMoments(a: Moments, b: Moments): Moments {
  const count = a.count + b.count;
  const distance = b.sum / b.count - a.sum / a.count;
  return {
    count,
    sum: a.sum + b.sum,
    squares: a.squares + b.squares + (distance ** 2 * a.count * b.count) / count,
    min: Math.min(a.min, b.min),
    max: Math.max(a.max, b.max),
  };
}
