const PAGE_SIZE = 64;

/** A map for ids that are handed out in sequence. Neighbours share a page, so an entry costs about 9 bytes. */
export class IdMap<T extends { readonly id: number }> {
  readonly #pages = new Map<number, (T | undefined)[]>();
  #size = 0;

  get size(): number {
    return this.#size;
  }

  get(id: number): T | undefined {
    return this.#pages.get(pageOf(id))?.[id % PAGE_SIZE];
  }

  add(item: T): void {
    let page = this.#pages.get(pageOf(item.id));
    if (!page) {
      page = new Array(PAGE_SIZE).fill(undefined);
      this.#pages.set(pageOf(item.id), page);
    }
    if (!page[item.id % PAGE_SIZE]) this.#size++;
    page[item.id % PAGE_SIZE] = item;
  }

  delete(id: number): void {
    const page = this.#pages.get(pageOf(id));
    if (!page?.[id % PAGE_SIZE]) return;
    page[id % PAGE_SIZE] = undefined;
    this.#size--;
    if (!page.some(Boolean)) this.#pages.delete(pageOf(id));
  }

  /** Like a Map's, the iteration may go on while entries come and go. */
  *values(): Generator<T> {
    for (const page of this.#pages.values()) {
      for (const item of page) if (item) yield item;
    }
  }
}

function pageOf(id: number): number {
  return Math.floor(id / PAGE_SIZE);
}
