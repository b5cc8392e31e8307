// Keys are equal, and hash alike, when their values are: `[1, 'a']` is one key however often it is built.
import { types } from 'node:util';
import type { Pair } from '../plan.ts';
import { deeper, isBuiltInLeaf, typeName, unportable } from './exact.ts';

export function asPair(record: unknown): Pair {
  if (Array.isArray(record) && record.length === 2) return record as unknown as Pair;
  const found = Array.isArray(record)
    ? `an array of ${record.length}`
    : `a value of type ${typeName(record)}`;
  throw new TypeError(`Expected a [key, value] pair, but found ${found}`);
}

/** Maps keys to values, by the keys' contents. */
export class KeyTable<Value> {
  readonly #byPrimitive = new Map<unknown, Value>();
  readonly #bySpelling = new Map<string, Value>();

  get(key: unknown): Value | undefined {
    return typeof key === 'object' ? this.#bySpelling.get(spell(key)) : this.#byPrimitive.get(key);
  }

  set(key: unknown, value: Value): void {
    if (typeof key === 'object') this.#bySpelling.set(spell(key), value);
    else this.#byPrimitive.set(key, value);
  }
}

/** Java's `hashCode` for strings and 32-bit integers, so that those land in the same partitions as on Spark. */
export function hashKey(key: unknown): number {
  if (typeof key === 'number' && (key | 0) === key) return key | 0;
  const text = typeof key === 'string' ? key : spell(key);
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return hash;
}

/** Text that is the same for two keys exactly when they are equal. As in a Map, 0 is -0 and NaN is NaN. */
function spell(key: unknown, depth = 0): string {
  switch (typeof key) {
    case 'string':
      return `${key.length}"${key}`;
    case 'bigint':
      return `${key}n`;
    case 'object':
      return key === null ? 'null' : spellObject(key, deeper(depth));
    case 'function':
    case 'symbol':
      throw unportable(key);
    default:
      return String(key);
  }
}

function spellObject(key: object, depth: number): string {
  const spellEach = (items: Iterable<unknown>): string[] => Array.from(items, (item) => spell(item, depth));
  switch (Object.getPrototypeOf(key)) {
    case Array.prototype:
      return `[${spellEach(key as unknown[])}]`;
    case Object.prototype:
    case null:
      return `{${spellEach(Object.entries(key)).sort()}}`;
    case Map.prototype:
    case Set.prototype:
      return `${typeName(key)}(${spellEach(key as Iterable<unknown>).sort()})`;
  }
  if (!isBuiltInLeaf(key)) throw unportable(key);
  if (key instanceof Uint8Array) return `Bytes(${Buffer.from(key).toString('hex')})`;
  return `${typeName(key)}(${spell(types.isDate(key) ? key.getTime() : String(key))})`;
}
