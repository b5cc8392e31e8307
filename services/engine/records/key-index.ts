import { detached } from '../memory/detach.ts';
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

  get size(): number {
    return this.keys.length;
  }

  get sizeBytes(): number {
    return this.#keyBytes + this.#slots.byteLength;
  }

  /** The key's entry, or `ABSENT`. */
  find(key: unknown): number {
    return (this.#slots[this.#slotFor(key, fingerprint(key)) + 1] as number) - 1;
  }

  /** The key's entry, which is the next one if the key is new. */
  enter(key: unknown): number {
    const hash = fingerprint(key);
    const slot = this.#slotFor(key, hash);
    const entry = (this.#slots[slot + 1] as number) - 1;
    return entry === ABSENT ? this.#insert(key, hash, slot) : entry;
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
    const size = this.keys.push(detached(key));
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
