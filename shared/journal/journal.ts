/** How a master makes its state last. */
export interface Journal<Edit> {
  /** Greater each time that a master takes the journal over. */
  readonly epoch: number;
  /**
   * Applies the edit to the state at once, and stores it soon. Edits that are committed with no `await`
   * between them survive a crash together or not at all.
   */
  commit(edit: Edit): void;
  /** Has the next write store the state and start a new log. Returns the number of edits that there have ever been. */
  checkpoint(): number;
  /** Resolves once every edit so far is durable, or is undefined if they are already. */
  whenDurable(): Promise<void> | undefined;
  /** Resolves if the state in memory can no longer be trusted. The journal then refuses everything. */
  readonly failed: Promise<Error>;
}

/** The state that a journal keeps. Edits and rows are plain data: what JSON holds, and Buffers. */
export interface StateMachine<Edit> {
  /** Of the edits and rows. Raise it when an older release could misread them. */
  readonly formatVersion: number;
  /** The only way in which the state changes, live and on replay. An edit has been checked, and cannot fail. */
  apply(edit: Edit): void;
  /** The whole state, by names that are part of the stored format. Tables are restored in this order. */
  readonly tables: Readonly<Record<string, Table>>;
}

/** A string key is ASCII. */
export type RowKey = string | number;

/**
 * A part of the state, seen as rows. A checkpoint stores only the rows that changed since the one before,
 * so it is a short, consistent step however large the state has grown.
 */
export interface Table<Key extends RowKey = RowKey, Row = unknown> {
  /** Applying an edit adds the keys of the rows that it touched. The journal empties it. */
  readonly changed: Set<Key>;
  /** Undefined for a row that is gone. */
  save(key: Key): Row | undefined;
  /** Rows come back in no particular order. */
  restore(row: Row): void;
  /** Called after the last row, and before any edit is replayed. */
  restored?(): void;
}
