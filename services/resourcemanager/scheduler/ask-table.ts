import { Ask, type RequestRow } from './ask.ts';
import type { Claim } from './claimant.ts';
import type { PoolNode } from './partition.ts';

/** An application's outstanding asks in one partition. */
export class AskTable {
  readonly #byKey = new Map<string, Ask>();
  #inOrder: Ask[] = [];

  constructor(private readonly claim: Claim) {}

  /** The most urgent first. Each wants at least one container. */
  get inOrder(): readonly Ask[] {
    return this.#inOrder;
  }

  has(ask: Ask): boolean {
    return this.#byKey.get(keyOf(ask)) === ask;
  }

  update(rows: readonly RequestRow[]): void {
    for (const row of rows) {
      const ask = this.#byKey.get(keyOf(row)) ?? new Ask(row.priority, row.requestId, this.claim);
      this.#byKey.set(keyOf(row), ask);
      ask.update(row);
    }
    // Only now, since the row that gives an ask its total may be the last.
    for (const ask of this.#byKey.values()) if (ask.count === 0) this.#drop(ask);
    this.#sort();
  }

  satisfy(ask: Ask, node: PoolNode): string[] {
    const satisfied = ask.satisfy(node);
    if (ask.count === 0) {
      this.#drop(ask);
      this.#inOrder.splice(this.#inOrder.indexOf(ask), 1);
      this.claim.noteAsks();
    }
    return satisfied;
  }

  /** Undoes `satisfy`. No `update` may have come between. */
  restore(ask: Ask, satisfied: readonly string[]): void {
    ask.restore(satisfied);
    this.#byKey.set(keyOf(ask), ask);
    this.#sort();
  }

  clear(): void {
    for (const ask of this.#inOrder) this.#drop(ask);
    this.#sort();
  }

  #drop(ask: Ask): void {
    ask.close();
    this.#byKey.delete(keyOf(ask));
  }

  #sort(): void {
    this.#inOrder = [...this.#byKey.values()].sort(
      (a, b) => a.priority - b.priority || a.requestId - b.requestId,
    );
    this.claim.noteAsks();
  }
}

export function keyOf({ priority, requestId }: Ask | RequestRow): string {
  return `${priority}/${requestId}`;
}
