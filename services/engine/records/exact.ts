// msgpackr quietly changes a few values: it drops the sign of -0, mends lone surrogates, and turns whatever
// it does not know into a plain object. This module wraps those that can be kept, and refuses the rest.
import { types } from 'node:util';
import { addExtension } from 'msgpackr';

const MAX_DEPTH = 500;

type Properties = readonly (readonly [name: string, value: unknown])[];
type Description =
  | readonly ['negativeZero']
  | readonly ['utf16', Buffer]
  | readonly ['float16', Float32Array]
  | readonly ['array', Properties, length: number]
  | readonly ['object' | 'objectWithoutPrototype', Properties];

/** A value that is rebuilt from its description when it is read. */
class Described {
  constructor(readonly description: Description) {}
}

addExtension({
  Class: Described,
  type: 77,
  write: ({ description }: Described) => description,
  read: rebuild,
});

/** The value itself where msgpackr keeps it as it is, which is nearly always; else a copy that it does keep. */
export function exact(value: unknown, depth = 0): unknown {
  switch (typeof value) {
    case 'string':
      return value.isWellFormed() ? value : new Described(['utf16', Buffer.from(value, 'utf16le')]);
    case 'number':
      return Object.is(value, -0) ? new Described(['negativeZero']) : value;
    case 'object':
      return value === null ? value : exactObject(value, deeper(depth));
    case 'function':
    case 'symbol':
      throw unportable(value);
    default:
      return value;
  }
}

/** Counts one more level of nesting. */
export function deeper(depth: number): number {
  if (depth < MAX_DEPTH) return depth + 1;
  throw new TypeError(`A record contains itself, or is nested more than ${MAX_DEPTH} deep`);
}

export function unportable(value: unknown): TypeError {
  return new TypeError(
    `A record holds a value of type ${typeName(value)}, which cannot move between processes. ` +
      'Use primitives, arrays, plain objects, Map, Set, Date, RegExp, Buffer or typed arrays.',
  );
}

export function typeName(value: unknown): string {
  if (typeof value !== 'object') return typeof value;
  return value === null ? 'null' : (Object.getPrototypeOf(value)?.constructor?.name ?? 'Object');
}

/** A date, a pattern or some bytes, of the built-in class itself and not of a subclass. */
export function isBuiltInLeaf(value: object): boolean {
  const parent = Object.getPrototypeOf(Object.getPrototypeOf(value));
  if (types.isDate(value) || types.isRegExp(value)) return parent === Object.prototype;
  return (
    types.isTypedArray(value) &&
    (Buffer.isBuffer(value) || parent === Object.getPrototypeOf(Int8Array.prototype))
  );
}

function exactObject(value: object, depth: number): unknown {
  switch (Object.getPrototypeOf(value)) {
    case Array.prototype:
      return exactArray(value as unknown[], depth);
    case Object.prototype:
      return exactPlainObject(value as Record<string, unknown>, depth);
    case null:
      return new Described(['objectWithoutPrototype', propertiesOf(value, depth)]);
    case Map.prototype:
      return new Map(exact([...(value as Map<unknown, unknown>)], depth) as [unknown, unknown][]);
    case Float16Array.prototype:
      return new Described(['float16', new Float32Array(value as Float16Array)]);
    case Set.prototype:
      return new Set(exact([...(value as Set<unknown>)], depth) as unknown[]);
    default:
      if (isBuiltInLeaf(value)) return value;
      throw unportable(value);
  }
}

/** The result of a match has named properties, and a sparse array has holes. A plain one has neither. */
export function isPlainArray(value: unknown): value is unknown[] {
  if (!Array.isArray(value) || Object.getPrototypeOf(value) !== Array.prototype) return false;
  // Listing the keys makes a string of each index, so it is kept for arrays whose names could make up for holes.
  if (Object.values(value).length !== value.length) return false;
  return !value.includes(undefined) || Object.keys(value).at(-1) === String(value.length - 1);
}

function exactArray(array: unknown[], depth: number): unknown {
  const { length } = array;
  if (!isPlainArray(array)) return new Described(['array', propertiesOf(array, depth), length]);
  let result = array;
  for (let index = 0; index < length; index++) {
    const kept = exact(array[index], depth);
    if (Object.is(kept, array[index])) continue;
    if (result === array) result = [...array];
    result[index] = kept;
  }
  return result;
}

function exactPlainObject(object: Record<string, unknown>, depth: number): unknown {
  let result = object;
  for (const name in object) {
    if (isRiskyName(name)) return new Described(['object', propertiesOf(object, depth)]);
    const kept = exact(object[name], depth);
    if (Object.is(kept, object[name])) continue;
    if (result === object) result = { ...object };
    result[name] = kept;
  }
  return result;
}

/** msgpackr renames or mends these properties, or takes them for hints about the object's type. */
function isRiskyName(name: string): boolean {
  return name === '__proto__' || name === 'constructor' || name === 'hasOwnProperty' || !name.isWellFormed();
}

function propertiesOf(object: object, depth: number): Properties {
  return exact(Object.entries(object), depth) as Properties;
}

function rebuild(description: Description): unknown {
  switch (description[0]) {
    case 'negativeZero':
      return -0;
    case 'utf16':
      return description[1].toString('utf16le');
    case 'float16':
      return new Float16Array(description[1]);
    case 'array':
      return withProperties(new Array(description[2]), description[1]);
    case 'object':
      return withProperties({}, description[1]);
    case 'objectWithoutPrototype':
      return withProperties(Object.create(null), description[1]);
  }
}

function withProperties(target: object, properties: Properties): object {
  return Object.defineProperties(target, Object.getOwnPropertyDescriptors(Object.fromEntries(properties)));
}
