import type { Clock } from '../../shared/host/host.ts';
import { sleep } from '../../shared/host/time.ts';

/** Shorter debts are carried forward, since a timer for each packet would be too coarse. */
const SHORTEST_PAUSE_MS = 20;

/** Holds its users, all together, to a rate. */
export class Throttle {
  #paidUntilMs = 0;

  constructor(
    private readonly clock: Clock,
    public bytesPerSecond: number,
  ) {}

  async take(bytes: number): Promise<void> {
    const nowMs = this.clock.monotonicMs();
    this.#paidUntilMs = Math.max(this.#paidUntilMs, nowMs) + (1000 * bytes) / this.bytesPerSecond;
    if (this.#paidUntilMs - nowMs >= SHORTEST_PAUSE_MS) await sleep(this.clock, this.#paidUntilMs - nowMs);
  }
}
