import type { RowKey, Table } from './journal.ts';

/** A table for state that is its own stored form. To change a row, `put` a new one. */
export class MapTable<Key extends RowKey, Row> implements Table<Key, Row> {
  readonly changed = new Set<Key>();
  readonly #rows = new Map<Key, Row>();

  constructor(private readonly keyOf: (row: Row) => Key) {}

  get rows(): ReadonlyMap<Key, Row> {
    return this.#rows;
  }

  put(row: Row): void {
    this.restore(row);
    this.changed.add(this.keyOf(row));
  }

  delete(key: Key): void {
    if (this.#rows.delete(key)) this.changed.add(key);
  }

  save(key: Key): Row | undefined {
    return this.#rows.get(key);
  }

  restore(row: Row): void {
    this.#rows.set(this.keyOf(row), row);
  }
}
