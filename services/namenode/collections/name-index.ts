type Named = { readonly name: string };

const MAX_RUN_LENGTH = 512;

/**
 * A folder's entries in listing order. They are kept in short sorted runs, so that an entry costs one
 * pointer and an insertion moves few of them, however large the folder is.
 */
export class NameIndex<T extends Named> {
  /** None is empty. */
  #runs: T[][] = [];
  #size = 0;

  get size(): number {
    return this.#size;
  }

  get last(): T | undefined {
    return this.#runs.at(-1)?.at(-1);
  }

  get(name: string): T | undefined {
    const run = this.#runs[this.#runFor(name)];
    const entry = run?.[countUpTo(run, name) - 1];
    return entry?.name === name ? entry : undefined;
  }

  /** The name must be new. */
  add(entry: T): void {
    this.#size++;
    const runIndex = this.#runFor(entry.name);
    const run = this.#runs[runIndex];
    if (!run) {
      this.#runs = [[entry]];
      return;
    }
    run.splice(countUpTo(run, entry.name), 0, entry);
    if (run.length > MAX_RUN_LENGTH) {
      this.#runs.splice(runIndex, 1, run.slice(0, MAX_RUN_LENGTH / 2), run.slice(MAX_RUN_LENGTH / 2));
    }
  }

  delete(name: string): void {
    const runIndex = this.#runFor(name);
    const run = this.#runs[runIndex] ?? [];
    const index = countUpTo(run, name) - 1;
    if (run[index]?.name !== name) return;
    run.splice(index, 1);
    if (run.length === 0) this.#runs.splice(runIndex, 1);
    this.#size--;
  }

  /** The entries strictly after the name, which need not exist, and how many more follow them. */
  page(after: string, limit: number): { entries: T[]; remaining: number } {
    const entries: T[] = [];
    let following = 0;
    for (const [index, run] of this.#runs.slice(this.#runFor(after)).entries()) {
      const start = index === 0 ? countUpTo(run, after) : 0;
      following += run.length - start;
      if (entries.length < limit) entries.push(...run.slice(start, start + limit - entries.length));
    }
    return { entries, remaining: following - entries.length };
  }

  *[Symbol.iterator](): Generator<T> {
    for (const run of this.#runs) yield* run;
  }

  /** The last run that starts at or before the name, or else the first. */
  #runFor(name: string): number {
    let low = 0;
    let high = this.#runs.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (isAtOrBefore(this.#runs[middle]?.[0], name)) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

/** How many of the run's entries are at or before the name. */
function countUpTo(run: readonly Named[], name: string): number {
  let low = 0;
  let high = run.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isAtOrBefore(run[middle], name)) low = middle + 1;
    else high = middle;
  }
  return low;
}

function isAtOrBefore(entry: Named | undefined, name: string): boolean {
  return entry !== undefined && compareNames(entry.name, name) <= 0;
}

/** Hadoop's order: by UTF-8 bytes, read as Java's signed bytes. */
function compareNames(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    const unitA = a.charCodeAt(i);
    const unitB = b.charCodeAt(i);
    if (unitA !== unitB) return rankOf(unitA) - rankOf(unitB);
  }
  return a.length - b.length;
}

/** Only ASCII has bytes that aren't negative, so it comes last. Surrogates stand for the highest code points. */
function rankOf(codeUnit: number): number {
  if (codeUnit < 0x80) return codeUnit + 0x20000;
  return codeUnit >= 0xd800 && codeUnit <= 0xdfff ? codeUnit + 0x10000 : codeUnit;
}
