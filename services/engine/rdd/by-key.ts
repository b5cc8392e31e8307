// Datasets that need each key's pairs in one place. Pairs that lie there already are not shuffled.
import type { Dataset } from '../dataset.ts';
import type { Aggregator, Meeting, Partitioner, Phase } from '../plan.ts';
import { partitionCountOf, samePartitioner } from '../shuffle/partitioner.ts';
import { derived, shuffled, transformedInPlace } from './dataset.ts';
import type { Engine } from './engine.ts';

export function partitioned(engine: Engine, name: string, pairs: Dataset, partitioner: Partitioner): Dataset {
  return samePartitioner(pairs.partitioner, partitioner) ? pairs : shuffled(engine, name, pairs, partitioner);
}

export function combined(
  engine: Engine,
  name: string,
  pairs: Dataset,
  aggregator: Aggregator,
  partitioner: Partitioner,
): Dataset {
  const combine = (input: Dataset, phase: Phase): Dataset =>
    transformedInPlace(engine, name, input, { kind: 'combine', aggregator, phase });
  if (samePartitioner(pairs.partitioner, partitioner)) return combine(pairs, 'whole');
  return combine(shuffled(engine, name, combine(pairs, 'partial'), partitioner), 'final');
}

export function met(
  engine: Engine,
  meeting: Meeting,
  inputs: readonly Dataset[],
  partitioner: Partitioner,
): Dataset {
  const parents = inputs.map((pairs) => partitioned(engine, meeting, pairs, partitioner));
  const shape = { name: meeting, partitionCount: partitionCountOf(partitioner) };
  const givesPairs = meeting !== 'intersection';
  return derived(engine, givesPairs ? { ...shape, partitioner } : shape, {
    operator: { kind: 'meet', meeting },
    parents,
  });
}
