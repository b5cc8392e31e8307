import { invariant } from '../../../shared/util/errors.ts';
import { aggregate, combine, combinePartly } from '../operators/combine.ts';
import { meet } from '../operators/meet.ts';
import { cartesian, concat, zip } from '../operators/pairing.ts';
import { count, deal, glom, limit, lookup, number, range } from '../operators/positional.ts';
import { bernoulli, pick, poisson, sampleKeys } from '../operators/sampling.ts';
import { sort, top } from '../operators/sort.ts';
import { foreach, foreachPartition, mapPartitions } from '../operators/user-partitions.ts';
import type { Batches, Recipe } from '../plan.ts';
import { decodeRecords } from '../records/codec.ts';
import type { Link } from './loaded-plan.ts';
import { save } from './save.ts';
import type { TaskContext } from './task-context.ts';
import { readSplit, readWholeTexts } from './text-files.ts';

/** The partition's records. Nothing is read or computed before it is asked for. */
export function evaluate(recipe: Recipe, task: TaskContext): Batches {
  if (recipe.kind === 'sequence') return concat(recipe.inputs.map((input) => evaluate(input, task)));
  if (recipe.kind !== 'derived') return paced(read(recipe, task), task);
  let inputs = recipe.inputs.map((input) => evaluate(input, task));
  for (const link of task.plan.linksOf(recipe.operators)) {
    inputs = [paced(apply(link, inputs, recipe.partition, task), task)];
  }
  return only(inputs);
}

async function* read(recipe: Exclude<Recipe, { kind: 'derived' | 'sequence' }>, task: TaskContext): Batches {
  const { hdfs, fetch, persistence } = task;
  switch (recipe.kind) {
    case 'text':
      return yield* readSplit(hdfs, recipe.split, recipe.maxRecordBytes);
    case 'wholeTexts':
      return yield* readWholeTexts(hdfs, recipe.paths, recipe.maxRecordBytes);
    case 'records':
      return yield* decodeRecords([recipe.encoded]);
    case 'range':
      return yield* range(recipe.numbers);
    case 'shuffle':
      return yield* decodeRecords(fetch(recipe.segments));
    case 'saved':
      return yield* decodeRecords((await hdfs.open(recipe.path)).chunks());
    case 'stored':
      return yield* persistence.read(recipe);
    case 'storing':
      task.stored.push(recipe);
      return yield* persistence.keep(recipe, evaluate(recipe.input, task));
    case 'lost':
      throw new Error(recipe.reason);
  }
}

function apply(link: Link, inputs: readonly Batches[], partition: number, task: TaskContext): Batches {
  const { memory } = task;
  switch (link.kind) {
    case 'steps':
      return link.run(only(inputs));
    case 'mapPartitions':
      return mapPartitions(inputs, link.f, memory);
    case 'mapPartitionsWithIndex':
      return mapPartitions(inputs, (input) => link.f(partition, input), memory);
    case 'foreachPartition':
      return foreachPartition(inputs, link.f, memory);
    case 'foreach':
      return foreach(only(inputs), link.f);
    case 'concat':
      return concat(inputs);
    case 'zip':
      return zip(...both(inputs));
    case 'cartesian':
      return cartesian(...both(inputs), memory);
    case 'glom':
      return glom(only(inputs));
    case 'number':
      return number(only(inputs), link.starts[partition] ?? 0, link.stride);
    case 'deal':
      return deal(only(inputs), partition, link.partitionCount);
    case 'bernoulli':
      return bernoulli(only(inputs), link, partition);
    case 'poisson':
      return poisson(only(inputs), link, partition);
    case 'pick':
      return pick(only(inputs), link.positions[partition] ?? []);
    case 'lookup':
      return lookup(only(inputs), link.encodedKey);
    case 'limit':
      return limit(only(inputs), link.count);
    case 'combinePartly':
      return combinePartly(link.feed(only(inputs)), link.aggregator, memory);
    case 'combine':
      return combine(only(inputs), link.aggregator, link.phase, memory);
    case 'meet':
      return meet(inputs, link.meeting, memory);
    case 'sort':
      return sort(only(inputs), link.ascending, memory);
    case 'top':
      return top(only(inputs), link.count, link.ascending);
    case 'aggregate':
      return aggregate(only(inputs), link.aggregator);
    case 'count':
      return count(only(inputs), partition);
    case 'sampleKeys':
      return sampleKeys(only(inputs), link.size, partition);
    case 'save':
      return save(only(inputs), link, partition, task);
  }
}

function only([input, ...others]: readonly Batches[]): Batches {
  invariant(input !== undefined && others.length === 0, 'an operator lacks its one input');
  return input;
}

function both([left, ...others]: readonly Batches[]): [Batches, Batches] {
  invariant(left !== undefined, 'an operator lacks its two inputs');
  return [left, only(others)];
}

async function* paced(batches: Batches, task: TaskContext): Batches {
  for await (const batch of batches) {
    yield batch;
    await task.breathe();
  }
}
