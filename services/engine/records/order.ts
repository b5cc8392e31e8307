import { types } from 'node:util';
import type { Pair } from '../plan.ts';
import { typeName } from './exact.ts';

/** What records can be sorted by. Arrays compare item by item, like Spark's tuples. */
// biome-ignore lint/style/noRestrictedGlobals: only the type is used, never the clock.
export type SortKey = number | bigint | string | boolean | Date | Uint8Array | readonly SortKey[];

/** As on the JVM, strings compare by UTF-16 code unit, and NaN comes after every other number. */
export function compareKeys(a: unknown, b: unknown): number {
  if (typeof a === 'string' && typeof b === 'string') return a < b ? -1 : Number(a !== b);
  if (isNumeric(a) && isNumeric(b)) return compareNumbers(a, b);
  if (Array.isArray(a) && Array.isArray(b)) return compareArrays(a, b);
  if (typeof a === 'boolean' && typeof b === 'boolean') return Number(a) - Number(b);
  if (types.isDate(a) && types.isDate(b)) return compareNumbers(a.getTime(), b.getTime());
  if (a instanceof Uint8Array && b instanceof Uint8Array) return Buffer.compare(a, b);
  throw new TypeError(`Sort keys of type ${typeName(a)} and ${typeName(b)} have no order`);
}

export function byKey(ascending: boolean): (a: Pair, b: Pair) => number {
  return ascending ? (a, b) => compareKeys(a[0], b[0]) : (a, b) => compareKeys(b[0], a[0]);
}

function isNumeric(value: unknown): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint';
}

function compareNumbers(a: number | bigint, b: number | bigint): number {
  if (a < b) return -1;
  if (a > b) return 1;
  return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

function compareArrays(a: readonly unknown[], b: readonly unknown[]): number {
  const shared = Math.min(a.length, b.length);
  for (let index = 0; index < shared; index++) {
    const order = compareKeys(a[index], b[index]);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

/** A binary search, for items of which all that pass come before all that don't. */
export function countWhile<T>(items: readonly T[], passes: (item: T) => boolean): number {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}
