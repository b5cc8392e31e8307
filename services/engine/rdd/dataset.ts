// The few ways to make one dataset of others.
import type { Dataset, Derivation, Source } from '../dataset.ts';
import type { Operator, Partitioner, Progression, Recipe } from '../plan.ts';
import { withinPayloadLimit } from '../protocol.ts';
import { encodeRecords } from '../records/codec.ts';
import { partitionCountOf } from '../shuffle/partitioner.ts';
import type { Engine } from './engine.ts';

type Shape = Pick<Dataset, 'name' | 'partitionCount' | 'partitioner'>;

export function sourced(engine: Engine, shape: Shape, source: Omit<Source, 'kind'>): Dataset {
  return { id: engine.nextDatasetId(), ...shape, origin: { kind: 'source', ...source } };
}

export function derived(engine: Engine, shape: Shape, derivation: Omit<Derivation, 'kind'>): Dataset {
  return { id: engine.nextDatasetId(), ...shape, origin: { kind: 'derived', ...derivation } };
}

/** Partition for partition. The operator may change keys, so the result has no partitioner. */
export function transformed(engine: Engine, name: string, parent: Dataset, operator: Operator): Dataset {
  return derived(engine, { name, partitionCount: parent.partitionCount }, { operator, parents: [parent] });
}

/** The same, by an operator that leaves each key in its partition. */
export function transformedInPlace(
  engine: Engine,
  name: string,
  parent: Dataset,
  operator: Operator,
): Dataset {
  return { ...transformed(engine, name, parent, operator), partitioner: parent.partitioner };
}

/** The same pairs, each in the partition that its key belongs to. This is where one stage ends. */
export function shuffled(engine: Engine, name: string, pairs: Dataset, partitioner: Partitioner): Dataset {
  return {
    id: engine.nextDatasetId(),
    name,
    partitionCount: partitionCountOf(partitioner),
    partitioner,
    origin: { kind: 'shuffle', stage: engine.stage(name, pairs, partitioner) },
  };
}

/** Takes a snapshot, so the caller may go on to change the records. */
export function encodeSlices(records: readonly unknown[], count: number): Buffer[] {
  return Array.from({ length: count }, (_, index) => {
    const encoded = encodeRecords(records.slice(...sliceOf(records.length, index, count)));
    return withinPayloadLimit(encoded, 'A slice of parallelize', 'Ask for more slices.');
  });
}

export function sliced(engine: Engine, slices: readonly Buffer[]): Dataset {
  return sourced(
    engine,
    { name: 'parallelize', partitionCount: slices.length },
    { recipeOf: (partition) => ({ kind: 'records', encoded: itemAt(slices, partition) }), hostsOf: () => [] },
  );
}

export function ranged(engine: Engine, { start, step, count }: Progression, partitionCount: number): Dataset {
  const recipeOf = (partition: number): Recipe => {
    const [from, to] = sliceOf(count, partition, partitionCount);
    return { kind: 'range', numbers: { start: start + from * step, step, count: to - from } };
  };
  return sourced(engine, { name: 'range', partitionCount }, { recipeOf, hostsOf: () => [] });
}

/** One of `count` even parts of so many items, cut where Spark cuts. */
export function sliceOf(length: number, index: number, count: number): [from: number, to: number] {
  return [Math.floor((index * length) / count), Math.floor(((index + 1) * length) / count)];
}

export function itemAt<T>(items: readonly T[], partition: number): T {
  const item = items[partition];
  if (item === undefined) throw new RangeError(`There is no partition ${partition}`);
  return item;
}
