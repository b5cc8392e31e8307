// Values of one shape, laid out by column: all of the keys' text in one piece, all of the counts in another.
// That takes a few bulk copies where MessagePack takes a decision for each value. Whatever has no common shape
// is left to MessagePack.
import { exact, isPlainArray } from './exact.ts';

/** Fewer values than this are not worth a column. */
const MIN_VALUES = 8;
const MAX_DEPTH = 4;
const MAX_TUPLE_LENGTH = 8;
/** V8 copies a shorter slice of a string. A longer one would keep the whole column alive. */
const SHARED_SLICE_LENGTH = 13;

const NUMBER_ARRAYS = { uint8: Uint8Array, int32: Int32Array, float64: Float64Array };
type NumberType = keyof typeof NUMBER_ARRAYS;
type TextEncoding = 'latin1' | 'utf16le';

/** Says how to read some values back. It travels as MessagePack, and numbers and text follow it as plain bytes. */
export type Column =
  | readonly ['mixed', values: unknown[]]
  | readonly ['numbers', NumberType]
  | readonly ['text', TextEncoding, lengths: NumberType, sizeBytes: number]
  | readonly ['tuples', items: Column[]]
  | readonly ['lists', lengths: NumberType, items: Column]
  | readonly ['objects', names: string[], fields: Column[]];

type Fields = Record<string, unknown>;

export class ColumnWriter {
  /** The bytes of the columns so far, in the machine's byte order. */
  readonly parts: Buffer[] = [];

  /** A cycle would multiply the values at each level, so depth is bounded, and a list in a list is left whole. */
  write(values: readonly unknown[], depth = 0, isInList = false): Column {
    if (values.length < MIN_VALUES) return mixed(values, depth);
    if (values.every((value) => typeof value === 'string')) return this.#text(values);
    if (values.every((value) => typeof value === 'number')) return ['numbers', this.#numbers(values)];
    if (depth >= MAX_DEPTH) return mixed(values, depth);
    if (values.every(isPlainArray)) {
      const length = values[0]?.length ?? 0;
      if (length <= MAX_TUPLE_LENGTH && values.every((array) => array.length === length)) {
        return this.tuples(values, length, depth, isInList);
      }
      if (!isInList) return this.#lists(values, depth);
    }
    const names = commonNames(values);
    if (!names) return mixed(values, depth);
    const fieldOf = (name: string): unknown[] => values.map((object) => (object as Fields)[name]);
    return ['objects', names, names.map((name) => this.write(fieldOf(name), depth + 1, isInList))];
  }

  tuples(tuples: readonly (readonly unknown[])[], length: number, depth = 0, isInList = false): Column {
    const itemsAt = (index: number): unknown[] => tuples.map((tuple) => tuple[index]);
    return ['tuples', Array.from({ length }, (_, index) => this.write(itemsAt(index), depth + 1, isInList))];
  }

  #lists(lists: readonly unknown[][], depth: number): Column {
    const items: unknown[] = [];
    for (const list of lists) for (let index = 0; index < list.length; index++) items.push(list[index]);
    return ['lists', this.#numbers(lists.map((list) => list.length)), this.write(items, depth + 1, true)];
  }

  /** Unlike UTF-8, both encodings keep half an emoji, and give each character the same width. */
  #text(strings: readonly string[]): Column {
    const lengths = this.#numbers(strings.map((string) => string.length));
    const text = strings.join('');
    const encoding = /[^\0-\xff]/.test(text) ? 'utf16le' : 'latin1';
    const bytes = Buffer.from(text, encoding);
    this.parts.push(bytes);
    return ['text', encoding, lengths, bytes.length];
  }

  #numbers(numbers: readonly number[]): NumberType {
    const type = narrowestType(numbers);
    const bytes = Buffer.allocUnsafeSlow(numbers.length * NUMBER_ARRAYS[type].BYTES_PER_ELEMENT);
    new NUMBER_ARRAYS[type](bytes.buffer).set(numbers);
    this.parts.push(bytes);
    return type;
  }
}

function mixed(values: readonly unknown[], depth: number): Column {
  return ['mixed', values.map((value) => exact(value, depth))];
}

function narrowestType(numbers: readonly number[]): NumberType {
  let bits = 0;
  for (let index = 0; index < numbers.length; index++) {
    const number = numbers[index] as number;
    if (!Object.is(number | 0, number)) return 'float64';
    bits |= number;
  }
  return bits >>> 8 === 0 ? 'uint8' : 'int32';
}

/** The names of the properties, if all values are plain objects that have the same ones in the same order. */
function commonNames(values: readonly unknown[]): string[] | undefined {
  if (!values.every(isPlainObject)) return undefined;
  const names = Object.keys(values[0] ?? {});
  const hasNames = (object: Fields): boolean => {
    let count = 0;
    for (const name in object) if (name !== names[count++]) return false;
    return count === names.length;
  };
  return names.every((name) => name.isWellFormed()) && values.every(hasNames) ? names : undefined;
}

function isPlainObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** Reads columns in the order in which they were written. No value shares memory with the bytes. */
export class ColumnReader {
  #offset = 0;

  constructor(private readonly bytes: Buffer) {}

  read(column: Column, count: number): unknown[] {
    switch (column[0]) {
      case 'mixed':
        return column[1];
      case 'numbers':
        return toArray(this.#numbers(column[1], count));
      case 'text':
        return stringsOf(column[1], this.#numbers(column[2], count), this.#take(column[3]));
      case 'tuples':
        return tuplesOf(this.#readEach(column[1], count), count);
      case 'lists':
        return this.#lists(toArray(this.#numbers(column[1], count)), column[2]);
      case 'objects':
        return objectsOf(column[1], this.#readEach(column[2], count), count);
    }
  }

  #readEach(columns: readonly Column[], count: number): unknown[][] {
    return columns.map((column) => this.read(column, count));
  }

  #lists(lengths: readonly number[], column: Column): unknown[][] {
    const itemCount = lengths.reduce((sum, length) => sum + length, 0);
    const items = this.read(column, itemCount);
    let end = 0;
    return lengths.map((length) => {
      end += length;
      return items.slice(end - length, end);
    });
  }

  #numbers(type: NumberType, count: number): ArrayLike<number> {
    const numbers = new NUMBER_ARRAYS[type](count);
    new Uint8Array(numbers.buffer).set(this.#take(numbers.byteLength));
    return numbers;
  }

  #take(sizeBytes: number): Buffer {
    this.#offset += sizeBytes;
    return this.bytes.subarray(this.#offset - sizeBytes, this.#offset);
  }
}

/** Several times faster than `Array.from`. */
function toArray(numbers: ArrayLike<number>): number[] {
  const array = new Array<number>(numbers.length);
  for (let index = 0; index < array.length; index++) array[index] = numbers[index] as number;
  return array;
}

function stringsOf(encoding: TextEncoding, lengths: ArrayLike<number>, bytes: Buffer): string[] {
  const width = encoding === 'latin1' ? 1 : 2;
  const strings = new Array<string>(lengths.length);
  let text: string | undefined;
  for (let index = 0, start = 0; index < strings.length; index++) {
    const end = start + (lengths[index] as number);
    if (end - start < SHARED_SLICE_LENGTH) {
      text ??= bytes.toString(encoding);
      strings[index] = text.slice(start, end);
    } else {
      strings[index] = bytes.toString(encoding, start * width, end * width);
    }
    start = end;
  }
  return strings;
}

function tuplesOf(items: readonly unknown[][], count: number): unknown[][] {
  const [firsts, seconds] = items;
  if (firsts && seconds && items.length === 2) return firsts.map((first, row) => [first, seconds[row]]);
  return Array.from({ length: count }, (_, row) => items.map((column) => column[row]));
}

function objectsOf(names: readonly string[], fields: readonly unknown[][], count: number): Fields[] {
  // Its copies share one hidden class, and have `__proto__` as an ordinary property if that is among the names.
  const blank: Fields = Object.fromEntries(names.map((name) => [name, null]));
  const objects = new Array<Fields>(count);
  const ownNames = Object.keys(blank);
  for (let row = 0; row < count; row++) {
    const object = { ...blank };
    for (let field = 0; field < ownNames.length; field++)
      object[ownNames[field] as string] = fields[field]?.[row];
    objects[row] = object;
  }
  return objects;
}
