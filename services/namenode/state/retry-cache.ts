import type { Table } from '../../../shared/journal/journal.ts';

const LIFETIME_MS = 10 * 60 * 1000;
/** Answers are stored a page at a time. A row for each would double the rows of a checkpoint. */
const PAGE_ANSWERS = 256;
const MAX_PAGES = 400;

/** `answer` is the response's bytes in base64, which takes a fraction of the memory of its objects. */
export type Answered = Readonly<{ call: string; atMs: number; answer: string }>;
type Entry = readonly [call: string, atMs: number, answer: string];
type Page = Readonly<{ number: number; entries: Entry[] }>;

/** What recent calls were answered, for when a client repeats one whose reply it never got. */
export class RetryCache implements Table<number, Page> {
  readonly changed = new Set<number>();
  readonly #answers = new Map<string, string>();
  /** Oldest first, as are their entries. */
  readonly #pages: Page[] = [];

  find(call: string): string | undefined {
    return this.#answers.get(call);
  }

  remember({ call, atMs, answer }: Answered): void {
    const { number, entries } = this.#pageWithRoom();
    entries.push([call, atMs, answer]);
    this.#answers.set(call, answer);
    this.changed.add(number);
    if (entries.length === PAGE_ANSWERS) this.#evict(atMs);
  }

  save(number: number): Page | undefined {
    return this.#pages.find((page) => page.number === number);
  }

  restore(page: Page): void {
    this.#pages.push(page);
    for (const [call, , answer] of page.entries) this.#answers.set(call, answer);
  }

  restored(): void {
    this.#pages.sort((a, b) => a.number - b.number);
  }

  #pageWithRoom(): Page {
    const last = this.#pages.at(-1);
    if (last && last.entries.length < PAGE_ANSWERS) return last;
    const page = { number: (last?.number ?? 0) + 1, entries: [] };
    this.#pages.push(page);
    return page;
  }

  /** Takes at most two pages for each that fills: enough to catch up, and never a long pause. */
  #evict(nowMs: number): void {
    for (const { number, entries } of this.#pages.slice(0, 2)) {
      const hasRoom = this.#pages.length <= MAX_PAGES;
      const firstKept = entries.findIndex(([, atMs]) => hasRoom && nowMs - atMs <= LIFETIME_MS);
      if (firstKept === 0) return;
      for (const [call] of entries.splice(0, firstKept < 0 ? entries.length : firstKept)) {
        this.#answers.delete(call);
      }
      this.changed.add(number);
      if (entries.length > 0) return;
      this.#pages.shift();
    }
  }
}
