import { type StoragePolicy, typesWithout, wantedTypes } from '../../../shared/hdfs/storage-policy.ts';
import type { Random } from '../../../shared/host/host.ts';
import { randomBelow } from '../../../shared/host/random.ts';
import type { StorageType } from '../../../shared/protocol/hdfs/types.ts';
import type { DataNode, Storage } from '../datanodes/datanode.ts';
import type { Topology } from '../datanodes/topology.ts';

/** Random tries before a search falls back on looking at every candidate. */
const PROBES = 8;

export type PlacementRequest = Readonly<{
  /** One for each replica that is wanted. */
  types: readonly StorageType[];
  /** Tried in turn, for the replicas whose type has no room. */
  fallbacks?: readonly StorageType[];
  sizeBytes: number;
  /** Nodes that have the block already. */
  holders?: readonly DataNode[];
  /** Taken first, where they are fit. */
  favoured?: readonly DataNode[];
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
    private readonly avoidsStaleNodes = true,
  ) {}

  /** In pipeline order, and fewer than asked for if there are no more. A fallback beats a missing replica. */
  choose(request: PlacementRequest): Storage[] {
    const chosen: Storage[] = [];
    const fallbacks = [...(request.fallbacks ?? [])];
    for (let wanted = request.types; wanted.length > 0;) {
      const storage = this.#chooseNext(request, chosen, wanted);
      if (storage) {
        chosen.push(storage);
        wanted = typesWithout(wanted, [storage.type]);
      } else {
        const fallback = fallbacks.shift();
        wanted = fallback ? wanted.map(() => fallback) : [];
      }
    }
    return chosen;
  }

  /** Whether losing one rack would lose the block, though the cluster has another. */
  needsSecondRack(holders: readonly DataNode[], replication: number): boolean {
    return replication > 1 && this.topology.rackCount > 1 && isOneRack(holders);
  }

  #chooseNext(
    { sizeBytes, holders = [], favoured = [], writerIp, accepts }: PlacementRequest,
    chosen: readonly Storage[],
    wanted: readonly StorageType[],
  ): Storage | undefined {
    const placed = [...holders, ...chosen.map(({ node }) => node)];
    const storageOn = (node: DataNode): Storage | undefined =>
      wanted.map((type) => node.storageFor(sizeBytes, type)).find((storage) => storage !== undefined);
    const isFit: Filter = (node) =>
      !placed.includes(node) && storageOn(node) !== undefined && (accepts?.(node) ?? true);
    const find = (filter: Filter): DataNode | undefined =>
      favoured.find(filter) ??
      this.#preferred(placed, placed.length + wanted.length, writerIp, filter) ??
      this.#pick(this.topology.ready, filter);

    const node = find((node) => !(this.avoidsStaleNodes && node.isStale) && isFit(node)) ?? find(isFit);
    return node && storageOn(node);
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

/** The types for a new block. Only here may a replica go to RAM_DISK, which its DataNode later moves it from. */
export function typesForNewBlock(policy: StoragePolicy, replication: number): StorageType[] {
  const types = wantedTypes(policy, replication);
  return policy.storageTypes[0] === 'RAM_DISK' ? types.with(0, 'RAM_DISK') : types;
}

/** The types for `count` more replicas, beside those that a block has. */
export function typesToAdd(policy: StoragePolicy, held: readonly Storage[], count: number): StorageType[] {
  return typesWithout(wantedTypes(policy, held.length + count), held.map(lastingType)).slice(0, count);
}

/** The replica that a block misses least, given the types that it should keep. */
export function chooseExcess(
  replicas: readonly Storage[],
  wanted: readonly StorageType[],
  replaced?: DataNode,
): Storage {
  const nodes = replicas.map(({ node }) => node);
  const spareTypes = typesWithout(replicas.map(lastingType), wanted);
  const preferences: ((storage: Storage) => boolean)[] = [
    ({ node }) => !isOneRack(nodes.filter((other) => other !== node)),
    (storage) => spareTypes.includes(lastingType(storage)),
    ({ node }) => node === replaced,
    ({ node }) => node.isStale,
    ({ node }) => countOnRack(nodes, node.rack) > 1,
  ];
  let candidates = replicas;
  for (const isPreferred of preferences) {
    if (candidates.some(isPreferred)) candidates = candidates.filter(isPreferred);
  }
  return candidates.reduce((fullest, storage) =>
    storage.remainingBytes < fullest.remainingBytes ? storage : fullest,
  );
}

function lastingType({ type }: Storage): StorageType {
  return type === 'RAM_DISK' ? 'DISK' : type;
}

function isOneRack(nodes: readonly DataNode[]): boolean {
  return nodes.every(({ rack }) => rack === nodes[0]?.rack);
}

function countOnRack(nodes: readonly DataNode[], rack: string): number {
  return nodes.filter((node) => node.rack === rack).length;
}
