// Sorts keys as `compareKeys` does, with few calls to it. A key is read as a string of 32-bit digits. The rows are
// sorted by their first digit, as plain integers in a typed array, and only those that tie by the next one.
import { types } from 'node:util';
import { compareKeys } from './order.ts';

/** Comparing is quicker for fewer rows than this, and for keys that still tie after so many digits. */
const MIN_ROWS = 24;
const MAX_DIGITS = 16;
const SIGN_BIT = 1 << 31;
/** Where the halves of a 64-bit number lie on this machine. */
const LOW = new Uint32Array(BigUint64Array.of(1n).buffer).indexOf(1);
const HIGH = 1 - LOW;

/** How far the keys have been read: up to an offset in one item of a tuple. Any other key is its own item 0. */
type Place = Readonly<{ item: number; offset: number; digitsRead: number }>;

/** One digit of each value. Without a next offset, values that tie are equal. */
type Digits = Readonly<{ digits: Uint32Array; nextOffset?: number }>;

/** The keys' positions, in the order of the keys. Equal keys keep their order. */
export function sortedRows(keys: readonly unknown[], ascending: boolean): Uint32Array {
  const areTuples = keys.every(Array.isArray);
  const direction = ascending ? 1 : -1;
  const compareRows = (a: number, b: number): number => direction * compareKeys(keys[a], keys[b]);

  function itemsOf(rows: Uint32Array, item: number): unknown[] {
    const items = new Array<unknown>(rows.length);
    for (let index = 0; index < rows.length; index++) {
      const key = keys[rows[index] as number];
      items[index] = areTuples ? (key as unknown[])[item] : key;
    }
    return items;
  }

  function sortFrom(rows: Uint32Array, { item, offset, digitsRead }: Place): void {
    const found = rows.length >= MIN_ROWS && digitsRead < MAX_DIGITS && digitsOf(itemsOf(rows, item), offset);
    if (!found) return void rows.sort(compareRows);
    const { digits, nextOffset } = found;
    sortByDigits(rows, digits, ascending);
    if (nextOffset === undefined && !areTuples) return;
    const next = { item: nextOffset ? item : item + 1, offset: nextOffset ?? 0, digitsRead: digitsRead + 1 };
    for (let start = 0, end = 1; start < rows.length; start = end++) {
      while (end < rows.length && digits[end] === digits[start]) end++;
      if (end - start > 1) sortFrom(rows.subarray(start, end), next);
    }
  }

  const rows = new Uint32Array(keys.length);
  for (let row = 0; row < rows.length; row++) rows[row] = row;
  sortFrom(rows, { item: 0, offset: 0, digitsRead: 0 });
  return rows;
}

/** Moves the rows and their digits alike. Rows that tie stay in ascending order. */
function sortByDigits(rows: Uint32Array, digits: Uint32Array, ascending: boolean): void {
  if (digits.every((digit) => digit === digits[0])) return;
  const entries = new BigUint64Array(rows.length);
  const halves = new Uint32Array(entries.buffer);
  const flip = ascending ? 0 : ~0;
  for (let index = 0; index < rows.length; index++) {
    halves[2 * index + HIGH] = (digits[index] as number) ^ flip;
    halves[2 * index + LOW] = rows[index] as number;
  }
  entries.sort();
  for (let index = 0; index < rows.length; index++) {
    digits[index] = halves[2 * index + HIGH] as number;
    rows[index] = halves[2 * index + LOW] as number;
  }
}

function digitsOf(values: readonly unknown[], offset: number): Digits | undefined {
  if (values.every((value) => typeof value === 'string')) {
    return textDigits(values, offset, 8) ?? textDigits(values, offset, 16);
  }
  if (values.every((value) => typeof value === 'number')) return numberDigits(values, offset);
  if (!values.every(types.isDate)) return undefined;
  const times = values.map((date) => date.getTime());
  return numberDigits(times, offset);
}

/** Undefined if a character needs more bits. Each counts one more than its code, so that a string's end is least. */
function textDigits(strings: readonly string[], offset: number, bitsEach: number): Digits | undefined {
  const end = offset + 32 / bitsEach;
  const digits = new Uint32Array(strings.length);
  let goesOn = false;
  for (let index = 0; index < strings.length; index++) {
    const string = strings[index] as string;
    let digit = 0;
    for (let at = offset; at < end; at++) {
      const rank = at < string.length ? string.charCodeAt(at) + 1 : 0;
      if (rank >>> bitsEach !== 0) return undefined;
      digit = (digit << bitsEach) | rank;
    }
    digits[index] = digit;
    goesOn ||= string.length > end;
  }
  return goesOn ? { digits, nextOffset: end } : { digits };
}

/** A small integer is one digit. Any other number is the two halves of its bits, changed to ascend as it does. */
function numberDigits(numbers: readonly number[], offset: number): Digits {
  const digits = new Uint32Array(numbers.length);
  if (numbers.every((number) => (number | 0) === number)) {
    for (let index = 0; index < digits.length; index++) digits[index] = (numbers[index] as number) ^ SIGN_BIT;
    return { digits };
  }
  const bits = new DataView(new ArrayBuffer(8));
  for (let index = 0; index < digits.length; index++) {
    const number = numbers[index] as number;
    // Adding zero makes -0 into 0.
    bits.setFloat64(0, number + 0);
    const flip = number < 0 ? ~0 : offset === 0 ? SIGN_BIT : 0;
    digits[index] = Number.isNaN(number) ? ~0 : bits.getInt32(offset) ^ flip;
  }
  return offset === 0 ? { digits, nextOffset: 4 } : { digits };
}
