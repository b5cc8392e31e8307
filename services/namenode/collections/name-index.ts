import { type Named, type Page, SortedRuns } from './sorted-runs.ts';

/** A folder's entries, by name and in listing order. */
export class NameIndex<T extends Named> {
  readonly #byName = new Map<string, T>();
  /** Built when it is first needed, which spares a restart from sorting every folder. */
  #runs: SortedRuns<T> | undefined;

  get size(): number {
    return this.#byName.size;
  }

  get last(): T | undefined {
    return this.#sorted().last;
  }

  get(name: string): T | undefined {
    return this.#byName.get(name);
  }

  /** The name must be new. */
  add(entry: T): void {
    this.#byName.set(entry.name, entry);
    this.#runs?.add(entry);
  }

  delete(name: string): void {
    if (this.#byName.delete(name)) this.#runs?.delete(name);
  }

  /** The entries strictly after the name, which need not exist, and how many more follow them. */
  page(after: string, limit: number): Page<T> {
    return this.#sorted().page(after, limit);
  }

  [Symbol.iterator](): Iterator<T> {
    return this.#sorted()[Symbol.iterator]();
  }

  #sorted(): SortedRuns<T> {
    this.#runs ??= new SortedRuns(this.#byName.values());
    return this.#runs;
  }
}
