// Sampling a text file's keys by reading all of it would cost as much again as the stage that shuffles them.
import { codecOfFile } from '../../../shared/formats/codecs.ts';
import type { Dataset, Source } from '../dataset.ts';
import { isStep } from '../executor/steps.ts';
import type { Recipe, Step } from '../plan.ts';
import { derived, itemAt, sourced, transformed } from './dataset.ts';
import type { Engine } from './engine.ts';

const EXCERPT_BYTES = 16 * 1024;
/** Finding an excerpt costs about as much as reading this much in passing. */
const MIN_GAP_BYTES = 256 * 1024;

/** Some of each partition's records. `scales` says how many times as many the whole partition has, roughly. */
export type Excerpts = Readonly<{ dataset: Dataset; scales: readonly number[] }>;

/**
 * The dataset as it would be if its files had only so many evenly spread stretches of each split.
 * Undefined unless it is made from large text files a record at a time, with nothing persisted on the way.
 */
export function excerptsOf(engine: Engine, whole: Dataset, count: number): Excerpts | undefined {
  const lineage = stepsFromSource(whole);
  if (!lineage) return undefined;
  const { source, steps } = lineage;
  const { name, partitionCount } = whole;
  const cuts = Array.from({ length: partitionCount }, (_, partition) =>
    cut(source.recipeOf(partition), count),
  );
  if (cuts.every(({ scale }) => scale === 1)) return undefined;

  // Stretch `index` of a partition has the number `partition * count + index`.
  const ownerOf = (stretch: number): number => Math.floor(stretch / count);
  const stretches = sourced(
    engine,
    { name, partitionCount: partitionCount * count },
    {
      recipeOf: (stretch) => itemAt(itemAt(cuts, ownerOf(stretch)).recipes, stretch % count),
      hostsOf: (stretch) => source.hostsOf(ownerOf(stretch)),
    },
  );
  const lines = derived(
    engine,
    { name, partitionCount },
    {
      operator: { kind: 'concat' },
      parents: [stretches],
      inputsOf: (partition) =>
        itemAt(cuts, partition).recipes.map((_, index) => ({
          dataset: stretches,
          partition: partition * count + index,
        })),
    },
  );
  return {
    dataset: steps.reduce((parent, step) => transformed(engine, name, parent, step), lines),
    scales: cuts.map(({ scale }) => scale),
  };
}

function stepsFromSource(last: Dataset): Readonly<{ source: Source; steps: Step[] }> | undefined {
  const steps: Step[] = [];
  for (let dataset: Dataset | undefined = last; dataset && !dataset.storage;) {
    const origin: Dataset['origin'] = dataset.origin;
    if (origin.kind === 'source') return { source: origin, steps: steps.reverse() };
    if (origin.kind !== 'derived' || origin.inputsOf || !isStep(origin.operator)) break;
    steps.push(origin.operator);
    [dataset] = origin.parents;
  }
  return undefined;
}

function cut(recipe: Recipe, count: number): Readonly<{ recipes: Recipe[]; scale: number }> {
  const uncut = { recipes: [recipe], scale: 1 };
  if (recipe.kind !== 'text' || codecOfFile(recipe.split.path)) return uncut;
  const gapBytes = Math.floor((recipe.split.end - recipe.split.start) / count);
  if (gapBytes < MIN_GAP_BYTES) return uncut;
  const recipes = Array.from({ length: count }, (_, index) => {
    const start = recipe.split.start + Math.floor((index + 0.5) * gapBytes);
    return { ...recipe, split: { ...recipe.split, start, end: start + EXCERPT_BYTES } };
  });
  return { recipes, scale: gapBytes / EXCERPT_BYTES };
}
