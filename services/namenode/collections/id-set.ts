/** As many as stay a small integer, which V8 stores without boxing. */
const WORD_BITS = 30;

/** A set of ids as a sparse bitmap: about a byte an id where they lie close together. */
export class IdSet {
  #words = new Map<number, number>();
  #size = 0;

  get size(): number {
    return this.#size;
  }

  has(id: number): boolean {
    return (this.#wordAt(id) & bitOf(id)) !== 0;
  }

  add(id: number): void {
    if (this.has(id)) return;
    this.#words.set(indexOf(id), this.#wordAt(id) | bitOf(id));
    this.#size++;
  }

  delete(id: number): void {
    if (!this.has(id)) return;
    const word = this.#wordAt(id) & ~bitOf(id);
    if (word === 0) this.#words.delete(indexOf(id));
    else this.#words.set(indexOf(id), word);
    this.#size--;
  }

  copy(): IdSet {
    const copy = new IdSet();
    copy.#words = new Map(this.#words);
    copy.#size = this.#size;
    return copy;
  }

  /** Skips an id that is deleted before the iteration reaches it. */
  *[Symbol.iterator](): Generator<number> {
    for (const index of this.#words.keys()) {
      for (let id = index * WORD_BITS; id < (index + 1) * WORD_BITS; id++) if (this.has(id)) yield id;
    }
  }

  #wordAt(id: number): number {
    return this.#words.get(indexOf(id)) ?? 0;
  }
}

function indexOf(id: number): number {
  return Math.floor(id / WORD_BITS);
}

function bitOf(id: number): number {
  return 1 << (id % WORD_BITS);
}
