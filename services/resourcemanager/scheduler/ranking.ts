/** A binary heap that knows where each item is, so that one can move or leave in logarithmic time. */
export class Ranking<T> {
  readonly #heap: T[] = [];
  readonly #positions = new Map<T, number>();

  constructor(private readonly precedes: (a: T, b: T) => boolean) {}

  get size(): number {
    return this.#heap.length;
  }

  /** Adds the item, or moves it after its rank changed. */
  place(item: T): void {
    this.#settle(item, this.#positions.get(item) ?? this.#heap.length);
  }

  remove(item: T): void {
    const position = this.#positions.get(item);
    if (position === undefined) return;
    this.#positions.delete(item);
    const last = this.#heap.pop();
    if (last !== undefined && last !== item) this.#settle(last, position);
  }

  /**
   * The best item that passes the test. The cost follows the number of better items that fail it.
   * `isTooLow` rules out an item and all that rank below it.
   */
  first(passes: (item: T) => boolean, isTooLow: (item: T) => boolean, from = 0): T | undefined {
    const item = this.#heap[from];
    if (item === undefined || isTooLow(item)) return undefined;
    if (passes(item)) return item;
    const left = this.first(passes, isTooLow, 2 * from + 1);
    const right = this.first(passes, isTooLow, 2 * from + 2);
    return left === undefined || (right !== undefined && this.precedes(right, left)) ? right : left;
  }

  #settle(item: T, hole: number): void {
    this.#put(item, this.#sink(item, this.#rise(item, hole)));
  }

  #rise(item: T, hole: number): number {
    const above = (hole - 1) >> 1;
    const parent = hole === 0 ? undefined : this.#heap[above];
    if (parent === undefined || !this.precedes(item, parent)) return hole;
    this.#put(parent, hole);
    return this.#rise(item, above);
  }

  #sink(item: T, hole: number): number {
    const left = this.#heap[2 * hole + 1];
    const right = this.#heap[2 * hole + 2];
    if (left === undefined) return hole;
    const child = right !== undefined && this.precedes(right, left) ? right : left;
    if (!this.precedes(child, item)) return hole;
    this.#put(child, hole);
    return this.#sink(item, 2 * hole + (child === left ? 1 : 2));
  }

  #put(item: T, position: number): void {
    this.#heap[position] = item;
    this.#positions.set(item, position);
  }
}
