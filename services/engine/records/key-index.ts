import { estimateBytes } from '../memory/size.ts';
import { fingerprint, sameKey } from './keys.ts';

export const ABSENT = -1;

const FIRST_SLOT_COUNT = 64;
/** A key's place in an array that has room to grow. */
const ENTRY_BYTES = 12;

/**
 * Numbers distinct keys from 0, in the order first seen. What goes with the keys lies in arrays, by those entries.
 * A Map would compare arrays and objects by identity, and holds only 2^24 keys.
 */
export class KeyIndex {
  readonly keys: unknown[] = [];
  /** Open addressing, at most half full. A slot is two numbers: a fingerprint, and its entry plus one. */
  #slots = new Int32Array(2 * FIRST_SLOT_COUNT);
  #keyBytes = 0;

  /** `keep` gives what to store of a new key. */
  constructor(private readonly keep: (key: unknown) => unknown = (key) => key) {}

  get size(): number {
    return this.keys.length;
  }

  get sizeBytes(): number {
    return this.#keyBytes + this.#slots.byteLength;
  }

  /** Each key's entry, or `ABSENT`. */
  find(keys: readonly unknown[]): Int32Array {
    return this.#entriesOf(keys, false);
  }

  /** Each key's entry, which is the next one if the key is new. */
  enter(keys: readonly unknown[]): Int32Array {
    return this.#entriesOf(keys, true);
  }

  /** A large table is slow for its cache misses. In short loops of one job each, the CPU waits for many at once. */
  #entriesOf(keys: readonly unknown[], insertsNew: boolean): Int32Array {
    const hashes = new Int32Array(keys.length);
    for (let row = 0; row < keys.length; row++) hashes[row] = fingerprint(keys[row]);
    const entries = this.#guess(hashes);
    for (let row = 0; row < keys.length; row++) {
      const key = keys[row];
      const guess = entries[row] as number;
      if (guess !== ABSENT && sameKey(this.keys[guess], key)) continue;
      const hash = hashes[row] as number;
      const slot = this.#slotFor(key, hash);
      const entry = (this.#slots[slot + 1] as number) - 1;
      entries[row] = entry === ABSENT && insertsNew ? this.#insert(key, hash, slot) : entry;
    }
    return entries;
  }

  /** The first entry that has each fingerprint, which is nearly always the key's. */
  #guess(hashes: Int32Array): Int32Array {
    const slots = this.#slots;
    const mask = slots.length - 1;
    const entries = new Int32Array(hashes.length);
    // This loop only brings the slots into the cache. It has no branch that could hold up the next load.
    for (let row = 0; row < hashes.length; row++) {
      entries[row] = (slots[(((hashes[row] as number) << 1) & mask) + 1] as number) - 1;
    }
    for (let row = 0; row < hashes.length; row++) {
      const hash = hashes[row] as number;
      let slot = (hash << 1) & mask;
      while (slots[slot] !== hash && slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      entries[row] = (slots[slot + 1] as number) - 1;
    }
    return entries;
  }

  /** The key's slot, or the free one where it belongs. */
  #slotFor(key: unknown, hash: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    for (let slot = (hash << 1) & mask; ; slot = (slot + 2) & mask) {
      const entry = (slots[slot + 1] as number) - 1;
      if (entry === ABSENT || (slots[slot] === hash && sameKey(this.keys[entry], key))) return slot;
    }
  }

  #insert(key: unknown, hash: number, slot: number): number {
    const size = this.keys.push(this.keep(key));
    this.#keyBytes += ENTRY_BYTES + estimateBytes(key);
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = size;
    if (4 * size > this.#slots.length) this.#slots = doubled(this.#slots);
    return size - 1;
  }
}

function doubled(old: Int32Array): Int32Array<ArrayBuffer> {
  const slots = new Int32Array(2 * old.length);
  const mask = slots.length - 1;
  for (let from = 0; from < old.length; from += 2) {
    if (old[from + 1] === 0) continue;
    const hash = old[from] as number;
    let slot = (hash << 1) & mask;
    while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
    slots[slot] = hash;
    slots[slot + 1] = old[from + 1] as number;
  }
  return slots;
}
