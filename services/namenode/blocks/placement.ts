import type { Random } from '../../../shared/host/host.ts';
import { randomBelow } from '../../../shared/host/random.ts';
import type { DataNode, Storage } from '../datanodes/datanode.ts';
import type { Topology } from '../datanodes/topology.ts';

/** Random tries before a search falls back on looking at every candidate. */
const PROBES = 8;

export type PlacementRequest = Readonly<{
  count: number;
  sizeBytes: number;
  /** Nodes that have the block already. */
  holders?: readonly DataNode[];
  /** The first replica goes on a node at this address, if there is one. */
  writerIp?: string;
  accepts?: (node: DataNode) => boolean;
}>;

type Filter = (node: DataNode) => boolean;

/** Which nodes a block belongs on: the writer's, one on another rack, and one beside that. */
export class Placement {
  constructor(
    private readonly topology: Topology,
    private readonly random: Random,
  ) {}

  /** In pipeline order, and fewer than asked for if there are no more. A fallback beats a missing replica. */
  choose({ count, sizeBytes, holders = [], writerIp, accepts }: PlacementRequest): Storage[] {
    const placed = [...holders];
    const chosen: Storage[] = [];
    const isFit: Filter = (node) =>
      !placed.includes(node) && node.storageFor(sizeBytes) !== undefined && (accepts?.(node) ?? true);
    while (chosen.length < count) {
      const node =
        this.#preferred(placed, holders.length + count, writerIp, isFit) ??
        this.#pick(this.topology.ready, isFit);
      const storage = node?.storageFor(sizeBytes);
      if (!storage) break;
      placed.push(storage.node);
      chosen.push(storage);
    }
    return chosen;
  }

  /** Whether losing one rack would lose the block, though the cluster has another. */
  needsSecondRack(holders: readonly DataNode[], replication: number): boolean {
    return replication > 1 && this.topology.rackCount > 1 && isOneRack(holders);
  }

  #preferred(
    placed: DataNode[],
    total: number,
    writerIp: string | undefined,
    isFit: Filter,
  ): DataNode | undefined {
    const { topology } = this;
    const [first, second, third] = placed;
    if (!first) return writerIp === undefined ? undefined : this.#near(topology.atIp(writerIp), isFit);
    if (topology.rackCount === 1) return undefined;
    if (isOneRack(placed))
      return this.#pick(topology.ready, (node) => node.rack !== first.rack && isFit(node));
    if (second && !third) return this.#pick(topology.onRack(second.rack), isFit);
    const maxPerRack = Math.floor((total - 1) / topology.rackCount) + 2;
    return this.#pick(topology.ready, (node) => isFit(node) && countOnRack(placed, node.rack) < maxPerRack);
  }

  /** One of the nodes, or else one on their rack. */
  #near(nodes: readonly DataNode[], isFit: Filter): DataNode | undefined {
    const rack = nodes[0]?.rack;
    return rack === undefined
      ? undefined
      : (this.#pick(nodes, isFit) ?? this.#pick(this.topology.onRack(rack), isFit));
  }

  #pick(candidates: readonly DataNode[], isFit: Filter): DataNode | undefined {
    for (let probe = 0; probe < Math.min(PROBES, candidates.length); probe++) {
      const node = candidates[randomBelow(this.random, candidates.length)];
      if (node && isFit(node)) return node;
    }
    const fit = candidates.filter(isFit);
    return fit[randomBelow(this.random, fit.length)];
  }
}

/** The replica that a block misses least: one that shares its rack, on the fullest disk. */
export function chooseExcess(replicas: readonly Storage[]): Storage {
  const nodes = replicas.map(({ node }) => node);
  const sharingRack = replicas.filter(({ node }) => countOnRack(nodes, node.rack) > 1);
  return (sharingRack.length > 0 ? sharingRack : replicas).reduce((fullest, storage) =>
    storage.remainingBytes < fullest.remainingBytes ? storage : fullest,
  );
}

function isOneRack(nodes: readonly DataNode[]): boolean {
  return nodes.every(({ rack }) => rack === nodes[0]?.rack);
}

function countOnRack(nodes: readonly DataNode[], rack: string): number {
  return nodes.filter((node) => node.rack === rack).length;
}
