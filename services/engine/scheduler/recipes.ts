import { inputsOf, narrowAncestry, type PartitionOf, type Stage, shufflesAmong } from '../dataset.ts';
import type { Peer, Recipe } from '../plan.ts';
import type { Cores } from './cores.ts';
import type { MapOutputs } from './map-outputs.ts';
import type { StoredBlocks } from './stored-blocks.ts';
import type { Executor, Share, Slice } from './types.ts';

/** Whom a recipe is for. */
type Order = Readonly<{ executor: Executor; slice: Slice | undefined }>;

/** Reads lineage against what exists on the executors now: what a partition needs, how to make it, and where. */
export class Recipes {
  constructor(
    private readonly outputs: MapOutputs,
    private readonly blocks: StoredBlocks,
    private readonly cores: Cores,
  ) {}

  /** The stages whose shuffled output this one may read. Nothing behind a wholly stored dataset is needed. */
  parentsOf(stage: Stage): Stage[] {
    return shufflesAmong(narrowAncestry(stage.dataset, (dataset) => !this.blocks.isComplete(dataset)));
  }

  recipeOf({ dataset }: Stage, { partitions, slice }: Share, executor: Executor): Recipe {
    return {
      kind: 'sequence',
      inputs: partitions.map((partition) => this.#getting({ dataset, partition }, { executor, slice })),
    };
  }

  /** Those of the first input that has any: the ids of executors that store it, or the hosts of its file's blocks. */
  preferredPlaces({ dataset }: Stage, { partitions: [partition] }: Share): readonly string[] {
    const unvisited: PartitionOf[] = [{ dataset, partition }];
    for (let next = unvisited.pop(); next !== undefined; next = unvisited.pop()) {
      const holders = this.blocks.holdersOf(next);
      if (holders.length > 0) return holders.map(({ info }) => info.id);
      const { origin } = next.dataset;
      const hosts = origin.kind === 'source' ? origin.hostsOf(next.partition) : [];
      if (hosts.length > 0) return hosts;
      if (origin.kind !== 'derived') continue;
      for (const input of inputsOf(origin, next.partition).toReversed()) unvisited.push(input);
    }
    return [];
  }

  #getting(wanted: PartitionOf, order: Order): Recipe {
    const { executor } = order;
    const { dataset, partition } = wanted;
    const { id: datasetId, storage } = dataset;
    if (!storage) return this.#computing(wanted, order);
    const block = { datasetId, partition };
    const [holder] = this.blocks.holdersOf(wanted);
    if (holder) return { kind: 'stored', block, holder: peerOf(holder) };
    const copyTo =
      storage.copies > 1 ? this.#copyTargets(executor, partition).slice(0, storage.copies - 1) : [];
    const input = this.#computing(wanted, order);
    return { kind: 'storing', block, storage, home: peerOf(executor), copyTo: copyTo.map(peerOf), input };
  }

  #computing({ dataset, partition }: PartitionOf, order: Order): Recipe {
    const { origin } = dataset;
    if (origin.kind === 'source') return origin.recipeOf(partition);
    if (origin.kind === 'shuffle')
      return { kind: 'shuffle', segments: this.outputs.segments(origin.stage, partition, order.slice) };
    // One flat list for a whole line of descent, so that a long lineage makes no deep recipe.
    const operators = [dataset.id];
    let inputs = inputsOf(origin, partition);
    for (let [only] = inputs; inputs.length === 1 && only?.partition === partition; [only] = inputs) {
      if (only.dataset.origin.kind !== 'derived' || only.dataset.storage) break;
      operators.push(only.dataset.id);
      inputs = inputsOf(only.dataset.origin, partition);
    }
    return {
      kind: 'derived',
      partition,
      operators: operators.reverse(),
      inputs: inputs.map((input) => this.#getting(input, order)),
    };
  }

  /** Executors on other machines first, and each partition starts with another. */
  #copyTargets(home: Executor, partition: number): Executor[] {
    const others = [...this.cores.executors].filter((executor) => executor !== home);
    others.push(...others.splice(0, partition % others.length));
    const isNear = ({ info }: Executor): number => Number(info.host === home.info.host);
    return others.sort((a, b) => isNear(a) - isNear(b));
  }
}

function peerOf({ info, address }: Executor): Peer {
  return { executorId: info.id, address };
}
