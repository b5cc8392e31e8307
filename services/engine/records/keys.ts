// Keys are equal, and hash alike, when their values are: `[1, 'a']` is one key however often it is built.
// As in a Map, 0 is -0 and NaN is NaN.
import { types } from 'node:util';
import type { Pair } from '../plan.ts';
import { deeper, isBuiltInLeaf, typeName, unportable } from './exact.ts';

type Properties = Readonly<Record<string, unknown>>;

/** 2^32 divided by the golden ratio. */
const MULTIPLIER = 0x9e3779b1 | 0;

const DOUBLE = new Float64Array(1);
const HALVES_OF_DOUBLE = new Int32Array(DOUBLE.buffer);

export function asPair(record: unknown): Pair {
  if (Array.isArray(record) && record.length === 2) return record as unknown as Pair;
  throw notAPair(record);
}

/** Pairs, taken apart. */
export type Columns = Readonly<{ keys: unknown[]; values: unknown[] }>;

export function columnsOf(records: readonly unknown[]): Columns {
  const keys = records.slice();
  const values = records.slice();
  for (let row = 0; row < records.length; row++) {
    const pair = asPair(records[row]);
    keys[row] = pair[0];
    values[row] = pair[1];
  }
  return { keys, values };
}

function notAPair(record: unknown): TypeError {
  const found = Array.isArray(record)
    ? `an array of ${record.length}`
    : `a value of type ${typeName(record)}`;
  return new TypeError(`Expected a [key, value] pair, but found ${found}`);
}

/** Java's `hashCode` for strings and 32-bit integers, so that those land in the same partitions as on Spark. */
export function hashKey(key: unknown): number {
  if (typeof key === 'number' && (key | 0) === key) return key | 0;
  // Stirred once more, or else the keys of a partition would crowd into a few slots of a table.
  if (typeof key !== 'string') return stir(fingerprint(key));
  let hash = 0;
  for (let index = 0; index < key.length; index++) hash = (Math.imul(hash, 31) + key.charCodeAt(index)) | 0;
  return hash;
}

/** A hash for tables and spills, whose 32 bits all vary, even among the keys of one partition. */
export function fingerprint(key: unknown, depth = 0): number {
  if (typeof key === 'string') return stir(hashText(key));
  if (typeof key === 'number') return stir((key | 0) === key ? key | 0 : hashDouble(key));
  return stir(hashOther(key, depth));
}

export function sameKey(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return Object.is(a, b);
  const kind = kindOf(a);
  if (kind !== kindOf(b)) return false;
  switch (kind) {
    case 'array':
      return sameItems(a as unknown[], b as unknown[]);
    case 'object':
      return sameProperties(a as Properties, b as Properties);
    case 'map':
    case 'set':
      return sameMembers([...(a as Iterable<unknown>)], [...(b as Iterable<unknown>)]);
    default:
      return Object.is(contentOf(a), contentOf(b));
  }
}

function kindOf(key: object): 'array' | 'object' | 'map' | 'set' | 'leaf' {
  if (Array.isArray(key) && key.constructor === Array) return 'array';
  switch (Object.getPrototypeOf(key)) {
    case Object.prototype:
    case null:
      return 'object';
    case Map.prototype:
      return 'map';
    case Set.prototype:
      return 'set';
    default:
      if (isBuiltInLeaf(key)) return 'leaf';
      throw unportable(key);
  }
}

/** A primitive that is the same for two leaves exactly when they are equal. */
function contentOf(leaf: object): string | number {
  if (types.isDate(leaf)) return leaf.getTime();
  if (!(leaf instanceof Uint8Array)) return `${typeName(leaf)} ${leaf}`;
  return `Bytes ${Buffer.from(leaf.buffer, leaf.byteOffset, leaf.length).toString('latin1')}`;
}

function sameItems(a: readonly unknown[], b: readonly unknown[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (!sameKey(a[index], b[index])) return false;
  return true;
}

function sameProperties(a: Properties, b: Properties): boolean {
  let surplus = 0;
  for (const name in a) {
    if (!Object.hasOwn(b, name) || !sameKey(a[name], b[name])) return false;
    surplus++;
  }
  for (const _ in b) surplus--;
  return surplus === 0;
}

function sameMembers(members: readonly unknown[], unmatched: unknown[]): boolean {
  for (const member of members) {
    const index = unmatched.findIndex((other) => sameKey(member, other));
    if (index < 0) return false;
    unmatched.splice(index, 1);
  }
  return unmatched.length === 0;
}

/** Two characters at a time, since each step has to wait for the one before. */
function hashText(text: string): number {
  const last = text.length - 1;
  let hash = last;
  let index = 0;
  for (; index < last; index += 2)
    hash = blend(hash, text.charCodeAt(index) | (text.charCodeAt(index + 1) << 16));
  return index === last ? blend(hash, text.charCodeAt(last)) : hash;
}

function hashDouble(value: number): number {
  if (Number.isNaN(value)) return MULTIPLIER;
  DOUBLE[0] = value;
  return blend(stir(HALVES_OF_DOUBLE[1] as number), HALVES_OF_DOUBLE[0] as number);
}

function hashOther(key: unknown, depth: number): number {
  if (typeof key === 'function' || typeof key === 'symbol') throw unportable(key);
  if (typeof key !== 'object' || key === null) return hashText(String(key));
  const inner = deeper(depth);
  let hash = MULTIPLIER;
  // Properties and members have no order, so their hashes are summed.
  switch (kindOf(key)) {
    case 'array':
      for (const item of key as unknown[]) hash = blend(hash, fingerprint(item, inner));
      return hash;
    case 'object':
      for (const name in key) {
        hash = (hash + blend(hashText(name), fingerprint((key as Properties)[name], inner))) | 0;
      }
      return hash;
    case 'leaf':
      return fingerprint(contentOf(key));
    default:
      for (const member of key as Iterable<unknown>) hash = (hash + fingerprint(member, inner)) | 0;
      return hash;
  }
}

/** A step of FxHash. */
function blend(hash: number, word: number): number {
  return Math.imul(((hash << 5) | (hash >>> 27)) ^ word, MULTIPLIER);
}

/** MurmurHash3's last step: each bit that goes in changes half of those that come out. */
function stir(hash: number): number {
  const once = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b | 0);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35 | 0);
  return twice ^ (twice >>> 16);
}
