// Actions that fold a dataset into one value.
import type { Dataset } from '../dataset.ts';
import { type Moments, totallingOf } from '../operators/aggregators.ts';
import type { Aggregator } from '../plan.ts';
import { decodeValue } from '../records/codec.ts';
import { shuffled, transformed } from './dataset.ts';
import type { Engine } from './engine.ts';

/** Of no records, `count` and `sum` are 0, and the rest NaN. The variance is that of the population. */
export type Stats = Readonly<Record<'count' | 'sum' | 'mean' | 'variance' | 'stdev' | 'min' | 'max', number>>;

/**
 * A list of the one total, which is empty if there is neither a record nor a zero. With a `depth` of 1 the driver
 * merges all partitions' totals, in order. Each further level first merges some of them on executors.
 */
export async function totalOf(
  engine: Engine,
  name: string,
  dataset: Dataset,
  aggregator: Aggregator,
  depth = 1,
): Promise<unknown[]> {
  let partials = transformed(engine, name, dataset, { kind: 'aggregate', aggregator });
  const fanIn = Math.max(Math.ceil(dataset.partitionCount ** (1 / depth)), 2);
  while (partials.partitionCount > fanIn + Math.ceil(partials.partitionCount / fanIn)) {
    const partitionCount = Math.floor(partials.partitionCount / fanIn);
    const dealt = transformed(engine, name, partials, { kind: 'deal', partitionCount });
    const gathered = shuffled(engine, name, dealt, { kind: 'hash', partitionCount });
    const merged = transformed(engine, name, gathered, { kind: 'combine', aggregator, phase: 'final' });
    partials = transformed(engine, name, merged, { kind: 'values' });
  }
  const zero = aggregator.kind === 'fold' ? [decodeValue(aggregator.encodedZero)] : [];
  const totals = zero.concat(await engine.run(name, partials));
  const { merge } = totallingOf(aggregator);
  return totals.length === 0 ? [] : [totals.reduce((a, b) => merge(a, b))];
}

export async function statsOf(engine: Engine, name: string, dataset: Dataset): Promise<Stats> {
  const [moments] = (await totalOf(engine, name, dataset, { kind: 'stats' })) as Moments[];
  const { count = 0, sum = 0, squares = 0, min = Number.NaN, max = Number.NaN } = moments ?? {};
  const variance = squares / count;
  return { count, sum, mean: sum / count, variance, stdev: Math.sqrt(variance), min, max };
}
