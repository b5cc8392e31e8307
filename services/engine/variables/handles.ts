// Variables that the driver shares with executors. A function that uses one brings along only its id.
import { type EngineObject, type Travel, travelsAs } from '../code.ts';
import type { Aggregator } from '../plan.ts';

/** What travels in the place of one of the engine's own objects. */
export type Reference =
  | Readonly<{ kind: 'broadcast' | 'accumulator'; id: number }>
  | Readonly<{ kind: 'hash'; partitionCount: number }>;

/** A value that each executor fetches once, however many stages use it. Treat it as read-only. */
export class Broadcast<T> implements EngineObject {
  #held: Readonly<{ value: T }> | undefined;
  readonly #onDestroyed: () => void;

  /** Broadcasts come from a context. */
  constructor(
    readonly id: number,
    value: T,
    onDestroyed: () => void,
  ) {
    this.#held = { value };
    this.#onDestroyed = onDestroyed;
  }

  get value(): T {
    if (!this.#held) throw new Error(`Broadcast ${this.id} has been destroyed`);
    return this.#held.value;
  }

  /** Frees its memory everywhere. A task that needs it afterwards fails. */
  destroy(): void {
    this.#held = undefined;
    this.#onDestroyed();
  }

  [travelsAs](): Travel {
    if (!this.#held) return { kind: 'refused', reason: 'is a broadcast that has been destroyed' };
    return { kind: 'reference', reference: { kind: 'broadcast', id: this.id } satisfies Reference };
  }
}

/** An accumulator's state on the driver. */
export type Tally = { readonly aggregator: Aggregator; total: unknown };

/** A total that tasks add to and the driver reads. A task counts once, however often it ran. */
export class Accumulator<Term, Total = Term> implements EngineObject {
  readonly #tally: Tally;
  readonly #add: (total: unknown, term: unknown) => unknown;

  /** Accumulators come from a context. */
  constructor(
    readonly id: number,
    tally: Tally,
    add: (total: unknown, term: unknown) => unknown,
  ) {
    this.#tally = tally;
    this.#add = add;
  }

  get value(): Total {
    return this.#tally.total as Total;
  }

  add(term: Term): void {
    this.#tally.total = this.#add(this.#tally.total, term);
  }

  [travelsAs](): Travel {
    return { kind: 'reference', reference: { kind: 'accumulator', id: this.id } satisfies Reference };
  }
}
