import type { KeySample } from '../plan.ts';
import { rangeBounds } from '../shuffle/partitioner.ts';
import { type Dataset, type Engine, shuffled, transformed } from './dataset.ts';

/** Spark's twenty keys a range, three times over in case the input's partitions are uneven. */
const SAMPLES_PER_RANGE = 60;
const MAX_SAMPLES = 3_000_000;

/** Pairs in the order of their keys, across partitions too. Runs a job that samples the keys. */
export async function sortedByKey(
  engine: Engine,
  name: string,
  pairs: Dataset,
  { ascending, rangeCount }: Readonly<{ ascending: boolean; rangeCount: number }>,
): Promise<Dataset> {
  const bounds = rangeCount > 1 ? rangeBounds(await sample(engine, name, pairs, rangeCount), rangeCount) : [];
  const ranges = shuffled(engine, name, pairs, { kind: 'range', bounds, ascending });
  return transformed(ranges, { kind: 'sort', ascending });
}

async function sample(
  engine: Engine,
  name: string,
  pairs: Dataset,
  rangeCount: number,
): Promise<KeySample[]> {
  const size = Math.ceil(
    Math.min(SAMPLES_PER_RANGE * rangeCount, MAX_SAMPLES) / Math.max(pairs.partitions.count, 1),
  );
  return (await engine.run(
    `${name} sample`,
    transformed(pairs, { kind: 'sampleKeys', size }),
  )) as KeySample[];
}
