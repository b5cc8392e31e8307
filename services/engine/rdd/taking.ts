// Actions that bring some of a dataset's records to the driver.
import type { Random } from '../../../shared/host/host.ts';
import { randomBelow, shuffled } from '../../../shared/host/random.ts';
import { seededRandom } from '../../../shared/host/seeded-random.ts';
import type { Dataset } from '../dataset.ts';
import type { Pair } from '../plan.ts';
import { encodeValue } from '../records/codec.ts';
import { byKey } from '../records/order.ts';
import { partitionFunction } from '../shuffle/partitioner.ts';
import { transformed } from './dataset.ts';
import type { Engine } from './engine.ts';
import { partitionSizes } from './narrow.ts';

/** How many times more partitions `take` reads in each round. */
const TAKE_GROWTH = 4;

export async function take(
  engine: Engine,
  name: string,
  dataset: Dataset,
  count: number,
): Promise<unknown[]> {
  let taken: unknown[] = [];
  for (let scanned = 0; taken.length < count && scanned < dataset.partitionCount;) {
    const length = Math.min(Math.max(1, scanned * TAKE_GROWTH), dataset.partitionCount - scanned);
    const partitions = Array.from({ length }, (_, offset) => scanned + offset);
    const firstOfEach = transformed(engine, name, dataset, { kind: 'limit', count: count - taken.length });
    taken = taken.concat(await engine.run(name, firstOfEach, partitions));
    scanned += length;
  }
  return taken.slice(0, count);
}

export type Ranking = Readonly<{ count: number; ascending: boolean; keyOf?(record: unknown): unknown }>;

export async function takeOrdered(
  engine: Engine,
  name: string,
  dataset: Dataset,
  { count, ascending, keyOf }: Ranking,
): Promise<unknown[]> {
  const pairs = transformed(engine, name, dataset, keyOf ? { kind: 'keyBy', f: keyOf } : { kind: 'asKey' });
  const bestOfEach = transformed(engine, name, pairs, { kind: 'top', count, ascending });
  const best = ((await engine.run(name, bestOfEach)) as Pair[]).sort(byKey(ascending)).slice(0, count);
  return best.map(([key, record]) => (keyOf ? record : key));
}

export type Draw = Readonly<{ withReplacement: boolean; count: number; seed: number }>;

/** Counts the records, draws positions among them, and fetches those. */
export async function takeSample(engine: Engine, dataset: Dataset, draw: Draw): Promise<unknown[]> {
  const sizes = await partitionSizes(engine, 'takeSample', dataset);
  const dice = seededRandom(String(draw.seed));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const undealt = drawPositions(dice, total, draw).sort((a, b) => b - a);
  let start = 0;
  const positions = sizes.map((size) => {
    const own = undealt.splice(undealt.findLastIndex((position) => position >= start + size) + 1);
    const offsets = own.reverse().map((position) => position - start);
    start += size;
    return offsets;
  });
  const picked = transformed(engine, 'takeSample', dataset, { kind: 'pick', positions });
  const partitions = [...positions.keys()].filter((partition) => positions[partition]?.length);
  return shuffled(dice, await engine.run('takeSample', picked, partitions));
}

function drawPositions(dice: Random, total: number, { withReplacement, count }: Draw): number[] {
  if (withReplacement)
    return total === 0 ? [] : Array.from({ length: count }, () => randomBelow(dice, total));
  // Floyd's algorithm, which rolls once for each position however few are left.
  const drawn = new Set<number>();
  for (let last = Math.max(total - count, 0); last < total; last++) {
    const position = randomBelow(dice, last + 1);
    drawn.add(drawn.has(position) ? last : position);
  }
  return [...drawn];
}

/** Reads one partition only, if it is known which. */
export function lookup(engine: Engine, pairs: Dataset, key: unknown): Promise<unknown[]> {
  const matches = transformed(engine, 'lookup', pairs, { kind: 'lookup', encodedKey: encodeValue(key) });
  const only = pairs.partitioner && [partitionFunction(pairs.partitioner)(key)];
  return engine.run('lookup', transformed(engine, 'lookup', matches, { kind: 'values' }), only);
}
