import type { Dataset } from '../dataset.ts';
import type { KeySample, Partitioner } from '../plan.ts';
import { rangeBounds } from '../shuffle/partitioner.ts';
import { itemAt, shuffled, transformed, transformedInPlace } from './dataset.ts';
import type { Engine } from './engine.ts';
import { excerptsOf } from './excerpts.ts';

/** Spark's twenty keys a range, three times over in case the input's partitions are uneven. */
const SAMPLES_PER_RANGE = 60;
/** Neighbouring lines may have like keys, so each place in a file gives only a few. */
const SAMPLES_PER_EXCERPT = 3;
const MAX_SAMPLES = 3_000_000;

export type Ranges = Readonly<{ ascending: boolean; rangeCount: number }>;

/** Pairs in the order of their keys, across partitions too. */
export async function sortedByKey(
  engine: Engine,
  name: string,
  pairs: Dataset,
  ranges: Ranges,
): Promise<Dataset> {
  const gathered = shuffled(engine, name, pairs, await sampleRanges(engine, name, pairs, ranges));
  return transformedInPlace(engine, name, gathered, { kind: 'sort', ascending: ranges.ascending });
}

/** Runs a job that samples the keys. */
export async function sampleRanges(
  engine: Engine,
  name: string,
  pairs: Dataset,
  { ascending, rangeCount }: Ranges,
): Promise<Partitioner> {
  if (rangeCount <= 1) return { kind: 'range', bounds: [], ascending };
  const wanted = Math.min(SAMPLES_PER_RANGE * rangeCount, MAX_SAMPLES);
  const size = Math.ceil(wanted / Math.max(pairs.partitionCount, 1));
  const sample = async (dataset: Dataset): Promise<KeySample[]> =>
    (await engine.run(
      `${name} sample`,
      transformed(engine, name, dataset, { kind: 'sampleKeys', size }),
    )) as KeySample[];
  const rangesOf = (samples: readonly KeySample[]): Partitioner => ({
    kind: 'range',
    bounds: rangeBounds(samples, rangeCount),
    ascending,
  });

  const excerpts = excerptsOf(engine, pairs, Math.ceil(size / SAMPLES_PER_EXCERPT));
  if (excerpts) {
    const samples = (await sample(excerpts.dataset)).map(({ keys, recordCount }, partition) => ({
      keys,
      recordCount: recordCount * itemAt(excerpts.scales, partition),
    }));
    // Long lines or a strict filter may leave too few.
    if (samples.reduce((sum, { keys }) => sum + keys.length, 0) >= wanted / 2) return rangesOf(samples);
  }
  return rangesOf(await sample(pairs));
}
