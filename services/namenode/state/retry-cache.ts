import type { Table } from '../../../shared/journal/journal.ts';

const LIFETIME_MS = 10 * 60 * 1000;
const MAX_ENTRIES = 100_000;
/** A Map is slow to give up its oldest entries one at a time. */
const EVICT_EVERY = 256;

/** `answer` is the response's bytes in base64, which takes a fraction of the memory of its objects. */
export type Answered = Readonly<{ call: string; atMs: number; answer: string }>;
type Row = Answered & Readonly<{ serial: number }>;

/** What recent calls were answered, for when a client repeats one whose reply it never got. */
export class RetryCache implements Table<number, Row> {
  readonly changed = new Set<number>();
  readonly #byCall = new Map<string, Row>();
  /** Oldest first. */
  #bySerial = new Map<number, Row>();
  #lastSerial = 0;

  find(call: string): Answered | undefined {
    return this.#byCall.get(call);
  }

  remember({ call, atMs, answer }: Answered): void {
    const serial = this.#lastSerial + 1;
    this.restore({ call, atMs, answer, serial });
    this.changed.add(serial);
    if (serial % EVICT_EVERY === 0) this.#evict(atMs);
  }

  save(serial: number): Row | undefined {
    return this.#bySerial.get(serial);
  }

  restore(row: Row): void {
    this.#byCall.set(row.call, row);
    this.#bySerial.set(row.serial, row);
    this.#lastSerial = Math.max(this.#lastSerial, row.serial);
  }

  restored(): void {
    this.#bySerial = new Map([...this.#bySerial].sort(([a], [b]) => a - b));
  }

  /** Takes at most twice what has come in since the last time: enough to catch up, and never a long pause. */
  #evict(nowMs: number): void {
    let budget = 2 * EVICT_EVERY;
    for (const { call, serial, atMs } of this.#bySerial.values()) {
      const isWanted = this.#bySerial.size <= MAX_ENTRIES && nowMs - atMs <= LIFETIME_MS;
      if (isWanted || budget-- === 0) return;
      this.#byCall.delete(call);
      this.#bySerial.delete(serial);
      this.changed.add(serial);
    }
  }
}
