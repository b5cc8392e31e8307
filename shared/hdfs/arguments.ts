// For callers without types. The wire would round a wrong number or wrap it round, and say nothing.
import { inspect } from 'node:util';
import { IllegalArgumentException } from '../protocol/exceptions.ts';

const ALL_MODE_BITS = 0o7777;

export function wrongArgument(what: string, expected: string, given: unknown): Error {
  return IllegalArgumentException(`${what} must be ${expected}, not ${inspect(given, { depth: 0 })}`);
}

export function wholeNumber(what: string, value: number): number {
  if (!Number.isInteger(value)) throw wrongArgument(what, 'a whole number', value);
  return value;
}

export function toPermission(mode: number): { perm: number } {
  if (mode !== (mode & ALL_MODE_BITS)) throw wrongArgument('A mode', 'a number such as 0o644', mode);
  return { perm: mode };
}
