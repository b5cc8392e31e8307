import type { Clock } from '../host/host.ts';

export type Decay = Readonly<{ decayPeriodMs: number; decayFactor: number }>;

/** Users compete while their calls are less than this far apart. */
const RIVALRY_MS = 1000;

/** How much of the recent traffic each user has caused. Older calls count for less with each period. */
export class CallShares {
  readonly #counts = new Map<string, number>();
  #total = 0;
  #decayedAtMs: number;
  #last = { user: '', atMs: Number.NEGATIVE_INFINITY };
  #lastRivalAtMs = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly clock: Clock,
    private readonly decay: Decay,
  ) {
    this.#decayedAtMs = clock.monotonicMs();
  }

  /** Whether someone other than the latest caller has called of late. */
  get isContended(): boolean {
    return this.#last.atMs - this.#lastRivalAtMs < RIVALRY_MS;
  }

  count(user: string): void {
    const nowMs = this.clock.monotonicMs();
    this.#decayUpTo(nowMs);
    this.#counts.set(user, (this.#counts.get(user) ?? 0) + 1);
    this.#total++;
    if (user !== this.#last.user) this.#lastRivalAtMs = this.#last.atMs;
    this.#last = { user, atMs: nowMs };
  }

  /** From 0 to 1. */
  of(user: string): number {
    return (this.#counts.get(user) ?? 0) / this.#total;
  }

  #decayUpTo(nowMs: number): void {
    const { decayPeriodMs, decayFactor } = this.decay;
    const periods = Math.floor((nowMs - this.#decayedAtMs) / decayPeriodMs);
    if (periods === 0) return;
    this.#decayedAtMs += periods * decayPeriodMs;
    this.#total = 0;
    for (const [user, count] of this.#counts) {
      const left = Math.floor(count * decayFactor ** periods);
      if (left > 0) this.#counts.set(user, left);
      else this.#counts.delete(user);
      this.#total += left;
    }
  }
}
