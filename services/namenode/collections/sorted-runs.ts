export type Named = { readonly name: string };

export type Page<T> = { entries: T[]; remaining: number };

const RUN_LENGTH = 256;

/** Entries in listing order, cut into short runs so that an insertion moves few of them. */
export class SortedRuns<T extends Named> {
  /** None is empty. */
  readonly #runs: T[][] = [];

  constructor(entries: Iterable<T>) {
    const sorted = [...entries].sort((a, b) => compareNames(a.name, b.name));
    for (let at = 0; at < sorted.length; at += RUN_LENGTH) this.#runs.push(sorted.slice(at, at + RUN_LENGTH));
  }

  get last(): T | undefined {
    return this.#runs.at(-1)?.at(-1);
  }

  add(entry: T): void {
    const runIndex = this.#runFor(entry.name);
    const run = this.#runs[runIndex];
    if (!run) {
      this.#runs.push([entry]);
      return;
    }
    run.splice(countUpTo(run, entry.name), 0, entry);
    if (run.length === 2 * RUN_LENGTH)
      this.#runs.splice(runIndex, 1, run.slice(0, RUN_LENGTH), run.slice(RUN_LENGTH));
  }

  /** The name must be there. */
  delete(name: string): void {
    const runIndex = this.#runFor(name);
    const run = this.#runs[runIndex] ?? [];
    run.splice(countUpTo(run, name) - 1, 1);
    if (run.length === 0) this.#runs.splice(runIndex, 1);
  }

  page(after: string, limit: number): Page<T> {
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
