// Jobs may be plain JavaScript, so a wrong argument is named at once, and not by a task much later.

const MAX_PARTITIONS = 1_000_000;

export function checkFunction(operator: string, f: unknown): void {
  if (typeof f !== 'function') throw new TypeError(`${operator} needs a function, but got ${typeof f}`);
}

export function checkPartitionCount(name: string, count: number | undefined): void {
  if (count === undefined || (Number.isInteger(count) && count >= 1 && count <= MAX_PARTITIONS)) return;
  throw new RangeError(`${name} must be a whole number from 1 to ${MAX_PARTITIONS}, but is ${count}`);
}
