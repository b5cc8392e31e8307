import { Ask, type RequestRow } from './ask.ts';
import type { NodePool, PoolNode } from './node-pool.ts';

/** An application's outstanding asks, and the places that it shuns. */
export class AskTable {
  readonly #byKey = new Map<string, Ask>();
  readonly #blacklist = new Set<string>();
  #inOrder: Ask[] = [];

  constructor(private readonly pool: NodePool) {}

  /** The most urgent first. Each wants at least one container. */
  get inOrder(): readonly Ask[] {
    return this.#inOrder;
  }

  update(rows: readonly RequestRow[]): void {
    if (rows.length === 0) return;
    for (const row of rows) {
      const ask =
        this.#byKey.get(keyOf(row)) ?? new Ask(row.priority, row.requestId, this.pool, this.#blacklist);
      this.#byKey.set(keyOf(row), ask);
      ask.update(row);
    }
    // Only now, since the row that gives an ask its total may be the last.
    for (const ask of this.#byKey.values()) if (ask.count === 0) this.#drop(ask);
    this.#sort();
  }

  updateBlacklist(additions: readonly string[], removals: readonly string[]): void {
    for (const location of additions) this.#blacklist.add(location);
    for (const location of removals) this.#blacklist.delete(location);
    if (removals.length > 0) for (const ask of this.#inOrder) ask.reconsider();
  }

  satisfy(ask: Ask, node: PoolNode): string[] {
    const satisfied = ask.satisfy(node);
    if (ask.count === 0) {
      this.#drop(ask);
      this.#inOrder.splice(this.#inOrder.indexOf(ask), 1);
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
    this.#inOrder = [];
  }

  #drop(ask: Ask): void {
    ask.close();
    this.#byKey.delete(keyOf(ask));
  }

  #sort(): void {
    this.#inOrder = [...this.#byKey.values()].sort(
      (a, b) => a.priority - b.priority || a.requestId - b.requestId,
    );
  }
}

function keyOf({ priority, requestId }: Ask | RequestRow): string {
  return `${priority}/${requestId}`;
}
