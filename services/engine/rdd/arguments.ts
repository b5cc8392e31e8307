// Jobs may be plain JavaScript, so a wrong argument is named at once, and not by a task much later.
import { types } from 'node:util';

const MAX_PARTITIONS = 1_000_000;

export function checkAnyFunction(operator: string, f: unknown): void {
  if (typeof f !== 'function') throw new TypeError(`${operator} needs a function, but got ${typeof f}`);
}

/** A promise would pass for a record, a key or a "yes", and the job would go on with a wrong result. */
export function checkFunction(operator: string, ...functions: unknown[]): void {
  for (const f of functions) {
    checkAnyFunction(operator, f);
    if (types.isAsyncFunction(f)) {
      throw new TypeError(`${operator} cannot wait for an async function. Use mapPartitions, which can.`);
    }
  }
}

/** `Array.prototype.sort` takes a comparison, which here would give each record the key NaN. */
export function checkKeyFunction(operator: string, keyOf: (record: never) => unknown): void {
  checkFunction(operator, keyOf);
  if (keyOf.length < 2) return;
  throw new TypeError(
    `${operator} needs a function of one record that gives its key, not a comparison of two`,
  );
}

export function checkPartitionCount(name: string, count: number | undefined): void {
  if (count === undefined || (Number.isInteger(count) && count >= 1 && count <= MAX_PARTITIONS)) return;
  throw new RangeError(`${name} must be a whole number from 1 to ${MAX_PARTITIONS}, but is ${count}`);
}

export function checkCount(operator: string, count: number, least = 0): void {
  if (Number.isSafeInteger(count) && count >= least) return;
  throw new RangeError(`${operator} needs a whole number of at least ${least}, but got ${count}`);
}

export function checkFlag(name: string, flag: unknown): void {
  if (typeof flag !== 'boolean') throw new TypeError(`${name} must be true or false, but is ${flag}`);
}

export function checkWeight(name: string, weight: number, most = Number.MAX_VALUE): void {
  if (typeof weight === 'number' && weight >= 0 && weight <= most) return;
  const range = most === Number.MAX_VALUE ? 'of at least 0' : `from 0 to ${most}`;
  throw new RangeError(`${name} must be a number ${range}, but is ${weight}`);
}
