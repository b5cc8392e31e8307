import { detached } from '../memory/detach.ts';
import type { TaskMemory } from '../memory/task-memory.ts';
import type { Aggregator, Batches, Phase } from '../plan.ts';
import { type Columns, columnsOf } from '../records/keys.ts';
import { itself, totallingOf } from './aggregators.ts';
import { byKey, fits, type Table } from './keyed/by-key.ts';
import type { Placed } from './keyed/placed.ts';
import { type Adding, Totals } from './keyed/totals.ts';

/** A partial combine judges by so many records whether keys repeat at all. */
const TRIAL_RECORDS = 2 ** 18;
/** Shares of new keys above which combining costs more than it saves: in a young table, and in a full one. */
const HOPELESS_AT_TRIAL = 0.98;
const HOPELESS_WHEN_FULL = 0.8;
/** After a table that didn't pay, so many times its records pass straight through before the next try. */
const PAUSE_FACTOR = 16;

/** Leaves one total for each key, in the order first seen. */
export function combine(input: Batches, aggregator: Aggregator, phase: Phase, memory: TaskMemory): Batches {
  const totalling = totallingOf(aggregator);
  if (phase === 'final') return totalByKey([input], [{ create: itself, add: totalling.merge }], memory);
  return totalByKey([input], [totalling], memory, detached);
}

/** Each input adds to the keys' totals in its own way. What comes straight from a shuffle needs no detaching. */
export function totalByKey(
  inputs: readonly Batches[],
  addings: readonly Adding[],
  memory: TaskMemory,
  keep = itself,
): Batches {
  const newTable = (): Table => new TotalsTable(new Totals(keep), addings);
  return byKey({ heldCount: 1 + inputs.length, newTable }, [nothing(), ...inputs], memory);
}

async function* nothing(): Batches {}

/** Its first input is for the totals of a table that was divided. They go on from where they were, unmerged. */
class TotalsTable implements Table {
  readonly #totals: Totals;
  readonly #addings: readonly Adding[];

  constructor(totals: Totals, addings: readonly Adding[]) {
    this.#totals = totals;
    this.#addings = [{ create: itself, add: itself }, ...addings];
  }

  get rowCount(): number {
    return this.#totals.rowCount;
  }

  get sizeBytes(): number {
    return this.#totals.sizeBytes;
  }

  add(side: number, { records, places }: Placed): void {
    this.#totals.add(columnsOf(records), this.#addings[side] as Adding, places);
  }

  *contents(): Iterable<readonly [number, Placed]> {
    for (const pairs of this.#totals.pairs()) yield [0, pairs];
  }

  results(): Iterable<Placed> {
    return this.#totals.pairs();
  }
}

/**
 * Empties its table into the shuffle instead of spilling. However often that happens, keys first appear in the
 * same order as in the input, and that is all that the final combine's order depends on.
 */
export async function* combinePartly(
  input: AsyncIterable<Columns>,
  aggregator: Aggregator,
  memory: TaskMemory,
): Batches {
  const adding = totallingOf(aggregator);
  const lease = memory.lease();
  let totals = new Totals(detached);
  let added = 0;
  let toPass = 0;
  for await (const columns of input) {
    const { keys, values } = columns;
    if (toPass > 0) {
      toPass -= keys.length;
      yield keys.map((key, row) => [key, adding.create(values[row])]);
      continue;
    }
    totals.add(columns, adding);
    added += keys.length;
    const isFull = !fits(totals, lease);
    const newShare = totals.rowCount / added;
    const isHopeless = isFull
      ? newShare > HOPELESS_WHEN_FULL
      : added >= TRIAL_RECORDS && newShare > HOPELESS_AT_TRIAL;
    // Gives the task its chance to be cancelled, even in the middle of one record's endless `flatMap`.
    yield [];
    if (!isFull && !isHopeless) continue;
    for (const { records } of totals.pairs()) yield records;
    toPass = isHopeless ? PAUSE_FACTOR * added : 0;
    totals = new Totals(detached);
    added = 0;
    lease.resize(0);
  }
  for (const { records } of totals.pairs()) yield records;
  lease.resize(0);
}

export async function* aggregate(input: Batches, aggregator: Aggregator): Batches {
  const { create, add } = totallingOf(aggregator);
  let total: unknown;
  let isEmpty = true;
  for await (const batch of input) {
    for (const record of batch) {
      total = isEmpty ? create(record) : add(total, record);
      isEmpty = false;
    }
  }
  if (!isEmpty) yield [total];
}
