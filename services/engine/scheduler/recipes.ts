import { inputsOf, narrowAncestry, type PartitionOf, type Stage } from '../dataset.ts';
import type { Recipe } from '../plan.ts';
import type { MapOutputs } from './map-outputs.ts';

/** Reads lineage against what exists on the executors now: what a partition needs, how to make it, and where. */
export class Recipes {
  constructor(private readonly outputs: MapOutputs) {}

  /** The stages whose shuffled output this one reads. */
  parentsOf({ dataset }: Stage): Stage[] {
    return [...narrowAncestry(dataset)].flatMap(({ origin }) =>
      origin.kind === 'shuffle' ? origin.stage : [],
    );
  }

  recipeOf({ dataset, partition }: PartitionOf): Recipe {
    const { origin } = dataset;
    switch (origin.kind) {
      case 'source':
        return origin.recipeOf(partition);
      case 'shuffle':
        return { kind: 'shuffle', segments: this.outputs.segments(origin.stage, partition) };
      case 'derived':
        return this.#chainTo({ dataset, partition });
    }
  }

  /** Those of the first input that has any. */
  preferredHosts(start: PartitionOf): readonly string[] {
    const unvisited = [start];
    for (let next = unvisited.pop(); next !== undefined; next = unvisited.pop()) {
      const { origin } = next.dataset;
      const hosts = origin.kind === 'source' ? origin.hostsOf(next.partition) : [];
      if (hosts.length > 0) return hosts;
      if (origin.kind === 'derived')
        for (const input of inputsOf(origin, next.partition).toReversed()) unvisited.push(input);
    }
    return [];
  }

  /** One flat list for a whole line of descent, so that a long lineage makes no deep recipe. */
  #chainTo({ dataset, partition }: PartitionOf): Recipe {
    const operators: number[] = [];
    let inputs: readonly PartitionOf[] = [{ dataset, partition }];
    for (;;) {
      const [only, ...others] = inputs;
      if (only?.dataset.origin.kind !== 'derived' || others.length > 0 || only.partition !== partition) break;
      operators.push(only.dataset.id);
      inputs = inputsOf(only.dataset.origin, partition);
    }
    return {
      kind: 'derived',
      partition,
      operators: operators.reverse(),
      inputs: inputs.map((input) => this.recipeOf(input)),
    };
  }
}
