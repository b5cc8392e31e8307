// Cuts a stage into tasks, by the sizes of its input. A job sees the same partitions however it is cut.
import { type Dataset, narrowAncestry, type Source, type Stage, shufflesAmong } from '../dataset.ts';
import type { Meeting, Operator } from '../plan.ts';
import type { MapOutputs } from './map-outputs.ts';
import type { Adaptation, Share, Slice } from './types.ts';

/** Small partitions may be slow to compute, so each core keeps several tasks to even that out. */
const TASKS_PER_CORE = 4;
/** Opening a file takes about as long as reading so much of it. */
const OPEN_COST_BYTES = 64 * 1024;
/** From this size on, being read where its block lies is worth more to a split than a task saved. */
const LARGE_SPLIT_BYTES = 1024 * 1024;

type Inputs = Readonly<{ shuffles: Stage[]; splitSizes: NonNullable<Source['sizeOf']>[] }>;

/** Operators that give for a partition in parts what they give for the whole, or what the driver puts together. */
const DIVISIBLE: ReadonlySet<Operator['kind']> = new Set([
  'map',
  'filter',
  'flatMap',
  'keyBy',
  'mapValues',
  'flatMapValues',
  'keys',
  'values',
  'asKey',
  'lookup',
  'foreach',
  'count',
  'top',
  'aggregate',
] as const);

/** The inputs that can be divided, each part meeting all of the other input. */
const DIVISIBLE_SIDES: Partial<Record<Meeting, readonly number[]>> = {
  join: [0, 1],
  leftOuterJoin: [0],
  rightOuterJoin: [1],
  subtractByKey: [0],
};

export function cutIntoShares(
  { dataset }: Stage,
  partitions: readonly number[],
  outputs: MapOutputs,
  adaptation: Adaptation | undefined,
): Share[] {
  const inputs = adaptation && sizedInputsOf(dataset);
  if (!inputs) return partitions.map((partition) => ({ partitions: [partition] }));

  const { shuffles, splitSizes } = inputs;
  const sizeOf = (partition: number): number =>
    sum(shuffles.map((stage) => outputs.sizeOf(stage, partition))) +
    sum(splitSizes.map((sizeOfSplit) => sizeOfSplit(partition) + OPEN_COST_BYTES));
  const readsLargeSplit = (partition: number): boolean =>
    splitSizes.some((sizeOfSplit) => sizeOfSplit(partition) >= LARGE_SPLIT_BYTES);
  // An empty partition counts for a byte, so that those too are spread over several tasks.
  const sizes = partitions.map((partition) => sizeOf(partition) + 1);
  const medianBytes = sizes.toSorted((a, b) => a - b)[sizes.length >> 1] ?? 0;
  const skewedBytes = Math.max(adaptation.skewThresholdBytes, adaptation.skewFactor * medianBytes);
  const sliceBytes = Math.max(adaptation.advisoryBytes, medianBytes);
  const packBytes = Math.min(adaptation.advisoryBytes, sum(sizes) / (TASKS_PER_CORE * adaptation.cores));
  const weights = partitions.map((partition, index) =>
    readsLargeSplit(partition) ? Number.POSITIVE_INFINITY : (sizes[index] ?? 0),
  );

  return runsOf(weights, packBytes).flatMap(([from, to]) => {
    const [partition = 0, ...others] = partitions.slice(from, to);
    const pack = [partition, ...others] as const;
    const isSkewed = others.length === 0 && sizeOf(partition) > skewedBytes;
    const slices = isSkewed ? slicesOf(dataset, partition, outputs, sliceBytes) : [];
    return slices.length > 1 ? slices.map((slice) => ({ partitions: pack, slice })) : { partitions: pack };
  });
}

/** Undefined unless each partition is made of the same partition of shuffles and files, and of nothing else. */
function sizedInputsOf(last: Dataset): Inputs | undefined {
  const inputs: Inputs = { shuffles: [], splitSizes: [] };
  for (const { origin, storage } of narrowAncestry(last)) {
    if (storage || (origin.kind === 'derived' && origin.inputsOf)) return undefined;
    if (origin.kind === 'shuffle') inputs.shuffles.push(origin.stage);
    if (origin.kind !== 'source') continue;
    if (!origin.sizeOf) return undefined;
    inputs.splitSizes.push(origin.sizeOf);
  }
  return inputs;
}

function slicesOf(dataset: Dataset, partition: number, outputs: MapOutputs, sliceBytes: number): Slice[] {
  const [stage] = divisibleInputsOf(dataset).sort(
    (a, b) => outputs.sizeOf(b, partition) - outputs.sizeOf(a, partition),
  );
  if (!stage) return [];
  return runsOf(outputs.sizesByShare(stage, partition), sliceBytes).map(([from, to]) => ({
    stage,
    from,
    to,
  }));
}

function divisibleInputsOf(last: Dataset): Stage[] {
  let { origin } = last;
  while (origin.kind === 'derived' && isDivisible(origin.operator) && origin.parents[0]) {
    origin = origin.parents[0].origin;
  }
  if (origin.kind !== 'derived') return origin.kind === 'shuffle' ? [origin.stage] : [];
  const { operator, parents } = origin;
  // The other side is read once for each part, so it must take no work, and not be the divided one itself.
  const sides = new Set(shufflesAmong(parents));
  if (operator.kind !== 'meet' || sides.size !== 2) return [];
  return [...sides].filter((_, side) => DIVISIBLE_SIDES[operator.meeting]?.includes(side));
}

function isDivisible(operator: Operator): boolean {
  // A join in parts has another order, and a checkpoint must give lost output the very records that it had.
  if (operator.kind === 'save') return operator.format !== 'records';
  return DIVISIBLE.has(operator.kind) || (operator.kind === 'combine' && operator.phase === 'partial');
}

/** Ranges of neighbours that together stay within the limit. One that is over it stands alone. */
function runsOf(sizes: readonly number[], limit: number): [from: number, to: number][] {
  const runs: [number, number][] = [];
  let total = 0;
  for (const [index, size] of sizes.entries()) {
    const last = runs.at(-1);
    total += size;
    if (last && total <= limit) {
      last[1]++;
    } else {
      runs.push([index, index + 1]);
      total = size;
    }
  }
  return runs;
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}
