// Runs an operator that needs a table of keys, whether or not the table fits in memory.
//
// A table that outgrows its lease is divided by key, on disk, together with the rest of the input. Each part is
// worked on alone, and is divided again if need be. Their results are merged by the places that their records
// had in the input, which gives just what one table would have: the same records, in the same order.
import type { Lease, TaskMemory } from '../../memory/task-memory.ts';
import type { Batches } from '../../plan.ts';
import { Division, Share } from './division.ts';
import type { Placed } from './placed.ts';
import { merged, Run } from './run.ts';

/** A table may be this large without a lease, so that it gets on when other operators have all the memory. */
const UNLEASED_BYTES = 256 * 1024;
/** Keeps a table's arrays well below the length at which V8 gives up. */
const MAX_TABLE_ROWS = 2 ** 25;

export type Input = AsyncIterable<Placed> | Iterable<Placed>;

export type Size = Readonly<{ sizeBytes: number; rowCount: number }>;

export interface Table extends Size {
  /** `side` is the number of the input that the pairs come from. */
  add(side: number, pairs: Placed): void;
  /** Pairs that would fill an empty table to the same state. */
  contents(): Iterable<readonly [side: number, pairs: Placed]>;
  /** Their places ascend. */
  results(streamed: readonly Input[]): Input;
}

export type KeyedOperator = Readonly<{
  /** So many of the inputs go into the table. The others are streamed past it. */
  heldCount: number;
  /** `indivisible` has the held inputs, if no division could make them smaller. */
  newTable(indivisible?: readonly Run[]): Table;
}>;

export async function* byKey(
  operator: KeyedOperator,
  inputs: readonly Batches[],
  memory: TaskMemory,
): Batches {
  let nextPlace = 0;
  async function* placed(input: Batches): AsyncIterable<Placed> {
    for await (const records of input) {
      const places = countingFrom(nextPlace, records.length);
      nextPlace += records.length;
      yield { records, places };
    }
  }
  for await (const { records } of solve(operator, inputs.map(placed), memory, 0)) yield records;
}

function countingFrom(first: number, count: number): Float64Array {
  const numbers = new Float64Array(count);
  for (let index = 0; index < count; index++) numbers[index] = first + index;
  return numbers;
}

export function fits({ sizeBytes, rowCount }: Size, lease: Lease): boolean {
  return rowCount <= MAX_TABLE_ROWS && (lease.resize(sizeBytes) || sizeBytes <= UNLEASED_BYTES);
}

async function* solve(
  operator: KeyedOperator,
  inputs: readonly Input[],
  memory: TaskMemory,
  level: number,
): AsyncIterable<Placed> {
  const held = inputs.slice(0, operator.heldCount);
  const isIndivisible = held.every((input): input is Share => input instanceof Share && !input.isDivisible);
  const lease = memory.lease();
  // One variable for both, so that a table is garbage as soon as it has been divided.
  let store: Table | Division = operator.newTable(isIndivisible ? held : undefined);
  try {
    for (const [side, input] of inputs.entries()) {
      if (side >= held.length && !(store instanceof Division)) break;
      for await (const pairs of input) {
        await store.add(side, pairs);
        if (store instanceof Division || fits(store, lease) || isIndivisible) continue;
        store = await divided(store, new Division(await memory.spillFile(), inputs.length, level));
        lease.resize(0);
      }
    }
    yield* store instanceof Division
      ? solveParts(operator, store, memory, level + 1)
      : store.results(inputs.slice(held.length));
  } finally {
    lease.resize(0);
  }
}

async function divided(table: Table, division: Division): Promise<Division> {
  for (const [side, pairs] of table.contents()) await division.add(side, pairs);
  return division;
}

async function* solveParts(
  operator: KeyedOperator,
  division: Division,
  memory: TaskMemory,
  level: number,
): AsyncIterable<Placed> {
  const file = await memory.spillFile();
  const runs: Run[] = [];
  for (const shares of await division.finish()) {
    const run = new Run(file);
    for await (const results of solve(operator, shares, memory, level)) {
      await run.addAll(results);
      // Gives the task its chance to be cancelled.
      yield { records: [], places: [] };
    }
    await run.finish();
    runs.push(run);
  }
  await division.file.close();
  yield* merged(runs);
  await file.close();
}
