import { Heap } from 'heap-js';
import type { Clock, Timer } from '../host.ts';

type Event = { readonly atMs: number; readonly sequence: number; action: (() => void) | undefined };

/** 2030-01-01T00:00:00Z. */
const WALL_START_MS = 1_893_456_000_000;

/** Time that jumps from one event to the next. Events of the same instant run in the order they were set. */
export class VirtualClock implements Clock {
  readonly #events = new Heap<Event>((a, b) => a.atMs - b.atMs || a.sequence - b.sequence);
  #nowMs = 0;
  #sequence = 0;
  #cancelledCount = 0;

  monotonicMs(): number {
    return this.#nowMs;
  }

  wallMs(): number {
    return WALL_START_MS + Math.floor(this.#nowMs);
  }

  after(delayMs: number, action: () => void): Timer {
    // Without a least step, rounding could have a timer wait for the rest of its delay for ever.
    const stepMs = delayMs > 0 ? Math.max(delayMs, 1e-3) : 0;
    const event: Event = { atMs: this.#nowMs + stepMs, sequence: this.#sequence++, action };
    this.#events.push(event);
    return { cancel: () => this.#cancel(event) };
  }

  defer(action: () => void): void {
    this.after(0, action);
  }

  /** False when no event is left. */
  runNextEvent(): boolean {
    for (let event = this.#events.pop(); event; event = this.#events.pop()) {
      const { action } = event;
      if (!action) {
        this.#cancelledCount--;
        continue;
      }
      event.action = undefined;
      this.#nowMs = event.atMs;
      action();
      return true;
    }
    return false;
  }

  /** Most timers are time-outs that never fire. Left in the heap, they would slow every event down. */
  #cancel(event: Event): void {
    if (!event.action) return;
    event.action = undefined;
    if (2 * ++this.#cancelledCount < this.#events.length) return;
    this.#events.init(this.#events.toArray().filter(({ action }) => action));
    this.#cancelledCount = 0;
  }
}
