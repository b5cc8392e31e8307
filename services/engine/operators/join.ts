// A hash join. One input is held in a table, and the other is streamed past it and gives the output its order.
import { estimateBytes } from '../memory/size.ts';
import type { TaskMemory } from '../memory/task-memory.ts';
import type { Batches } from '../plan.ts';
import { ABSENT } from '../records/key-index.ts';
import { asPair, columnsOf, sameKey } from '../records/keys.ts';
import { Backlog } from './keyed/backlog.ts';
import { byKey, type Input, type Table } from './keyed/by-key.ts';
import { Groups, NOT_ONE, type Side, type ValuesByEntry } from './keyed/groups.ts';
import { type Placed, PlacedBatcher } from './keyed/placed.ts';
import type { Run } from './keyed/run.ts';

/** The right input is held, unless it has more than so many times the left one's records. */
const MAX_IMBALANCE = 4;
/** Puts the held records that have no partner after all that were streamed. */
const LAST_PLACES = 2 ** 52;

/** Which records a join gives: those with partners, and each input's without. */
export type JoinKind = Readonly<{
  matches: boolean;
  loneLefts: boolean;
  loneRights: boolean;
  recordOf(key: unknown, left: unknown, right: unknown): unknown;
}>;

export async function* join(left: Batches, right: Batches, kind: JoinKind, memory: TaskMemory): Batches {
  const lefts = new Backlog(left, memory);
  const rights = new Backlog(right, memory);
  try {
    // The choice goes by the counts alone, so a task that runs again makes the same one.
    const holdsLeft = (): boolean => MAX_IMBALANCE * lefts.count < rights.count;
    while (await (holdsLeft() ? lefts : rights).readAhead()) yield [];
    const inputs = holdsLeft() ? [lefts.pairs(), rights.pairs()] : [rights.pairs(), lefts.pairs()];
    const newTable = (indivisible?: readonly Run[]): Table =>
      new JoinTable(kind, holdsLeft(), indivisible?.[0]);
    yield* byKey({ heldCount: 1, newTable }, inputs, memory);
  } finally {
    await Promise.all([lefts.close(), rights.close()]);
  }
}

class JoinTable extends Groups implements Table {
  readonly #output = new PlacedBatcher();

  /** The values of a key that may be too large for memory are not taken in, but read from `onDisk` each time. */
  constructor(
    private readonly kind: JoinKind,
    private readonly holdsLeft: boolean,
    private readonly onDisk: Run | undefined,
  ) {
    super(1);
  }

  override add(side: number, pairs: Placed): void {
    if (this.onDisk) this.enter(columnsOf(pairs.records).keys, pairs.places);
    else super.add(side, pairs);
  }

  async *results([streamed = []]: readonly Input[]): AsyncIterable<Placed> {
    const { keys } = this.index;
    const held = this.onDisk ? valuesIn(this.onDisk, keys) : (this.sides[0] as Side).sorted(keys.length);
    const hasPartner = new Uint8Array(keys.length);
    for await (const pairs of streamed) yield* this.#probe(pairs, held, hasPartner);
    if (this.holdsLeft ? this.kind.loneLefts : this.kind.loneRights) yield* this.#loners(held, hasPartner);
  }

  *#probe({ records, places }: Placed, held: ValuesByEntry, hasPartner: Uint8Array): Iterable<Placed> {
    const { kind, holdsLeft, index } = this;
    const output = this.#output;
    const keepsLoners = holdsLeft ? kind.loneRights : kind.loneLefts;
    const sizeBytes = held.valueBytes + estimateBytes(records) / records.length;
    const { keys, values } = columnsOf(records);
    const entries = index.find(keys);
    const onlyPartners = held.onlyAt(entries);
    const emit = (row: number, partner: unknown): boolean =>
      output.add(this.#recordOf(keys[row], partner, values[row]), places[row] as number, sizeBytes);
    for (let row = 0; row < records.length; row++) {
      const entry = entries[row] as number;
      const isLone = entry === ABSENT;
      if (!isLone) hasPartner[entry] = 1;
      if (!(isLone ? keepsLoners : kind.matches)) continue;
      const only = isLone ? undefined : onlyPartners[row];
      if (only === NOT_ONE) {
        for (const partner of held.at(entry)) if (emit(row, partner)) yield output.take();
      } else if (emit(row, only)) {
        yield output.take();
      }
    }
    yield output.take();
  }

  *#loners(held: ValuesByEntry, hasPartner: Uint8Array): Iterable<Placed> {
    const output = this.#output;
    for (const [entry, key] of this.index.keys.entries()) {
      if (hasPartner[entry]) continue;
      const place = LAST_PLACES + (this.places[entry] as number);
      for (const value of held.at(entry)) {
        const record = this.#recordOf(key, value, undefined);
        if (output.add(record, place, estimateBytes(record))) yield output.take();
      }
    }
    yield output.take();
  }

  #recordOf(key: unknown, held: unknown, streamed: unknown): unknown {
    return this.holdsLeft ? this.kind.recordOf(key, held, streamed) : this.kind.recordOf(key, streamed, held);
  }
}

function valuesIn(run: Run, keys: readonly unknown[]): ValuesByEntry {
  return {
    valueBytes: run.recordBytes,
    onlyAt: (entries) => Array.from(entries, () => NOT_ONE),
    *at(entry) {
      for (const { records } of run.readNow()) {
        for (const [key, value] of records.map(asPair)) if (sameKey(key, keys[entry])) yield value;
      }
    },
  };
}
