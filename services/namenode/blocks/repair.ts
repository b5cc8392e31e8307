import type { Clock } from '../../../shared/host/host.ts';
import { forEachInSlices } from '../../../shared/util/slices.ts';
import { IdSet } from '../collections/id-set.ts';
import type { DataNode, Storage } from '../datanodes/datanode.ts';
import type { Topology } from '../datanodes/topology.ts';
import type { NameNodeSettings } from '../settings.ts';
import type { Block } from '../state/block.ts';
import type { BlockMap } from '../state/block-map.ts';
import { Copier, type CopyPlanner } from './copier.ts';
import type { Locator } from './locator.ts';
import { chooseExcess, type Placement } from './placement.ts';
import type { Replicas } from './replicas.ts';

type Parts = Readonly<{
  clock: Clock;
  settings: NameNodeSettings;
  blocks: BlockMap;
  topology: Topology;
  placement: Placement;
  replicas: Replicas;
  locator: Locator;
}>;

/** Brings each complete block to the replicas that it should have: no fewer, no more, and none that are bad. */
export class Repair implements CopyPlanner {
  readonly copier: Copier;
  /** Blocks that have a good replica, but need another. */
  readonly short = new IdSet();
  /** Blocks with no good replica. */
  readonly missing = new IdSet();
  /** Those of `missing` that have a corrupt one. */
  readonly corrupt = new IdSet();
  #isRunning = false;
  #isRetryDue = false;

  constructor(private readonly parts: Parts) {
    this.copier = new Copier(parts.clock, parts.settings, parts.blocks, parts.locator, this);
  }

  /** Until this is called, nothing is copied or deleted. */
  start(): void {
    this.#isRunning = true;
    this.#reviewAll();
  }

  review(block: Block): void {
    for (const ids of [this.short, this.missing, this.corrupt]) ids.delete(block.id);
    if (!this.#isRunning || !this.#isRepairable(block)) return;
    const live = this.parts.replicas.live(block);
    if (live.length === 0) {
      this.missing.add(block.id);
      if (this.parts.replicas.corrupt(block).length > 0) this.corrupt.add(block.id);
      return;
    }
    const isShort = this.#shortfallOf(block, live) > 0;
    if (isShort) this.short.add(block.id);
    if (this.copier.isExpected(block)) return;
    this.#discardBad(block, live);
    if (isShort) this.copier.request(block, live);
    else this.#discardExcess(block, live);
  }

  targetsFor(block: Block): Storage[] {
    if (!this.#isRepairable(block)) return [];
    const live = this.parts.replicas.live(block);
    const holders = live.map(({ node }) => node);
    const needsOnlyRack = live.length >= block.file.replication;
    return this.parts.placement.choose({
      count: this.#shortfallOf(block, live),
      sizeBytes: block.numBytes,
      holders,
      accepts: (node) =>
        !node.blockIds.has(block.id) &&
        !node.mailbox?.isDeleting(block.id) &&
        !(needsOnlyRack && node.rack === holders[0]?.rack),
    });
  }

  nodeAdmitted({ rack }: DataNode): void {
    const { topology } = this.parts;
    const isSecondRack = topology.rackCount === 2 && topology.onRack(rack).length === 1;
    if (isSecondRack) this.#reviewAll();
    else this.retryShortBlocks();
  }

  /** For when there may be room for copies that had nowhere to go. */
  retryShortBlocks(): void {
    if (this.#isRetryDue) return;
    this.#isRetryDue = true;
    const { clock, blocks } = this.parts;
    clock.defer(() => {
      this.#isRetryDue = false;
      forEachInSlices(clock, this.short.copy(), (id) => {
        const block = blocks.get(id);
        if (block) this.review(block);
      });
    });
  }

  #reviewAll(): void {
    if (this.#isRunning)
      forEachInSlices(this.parts.clock, this.parts.blocks.values(), (block) => this.review(block));
  }

  #isRepairable(block: Block): boolean {
    return block.state === 'complete' && this.parts.blocks.get(block.id) === block;
  }

  #shortfallOf({ file: { replication } }: Block, live: readonly Storage[]): number {
    if (live.length < replication) return replication - live.length;
    const holders = live.map(({ node }) => node);
    return this.parts.placement.needsSecondRack(holders, replication) ? 1 : 0;
  }

  #discardBad(block: Block, live: readonly Storage[]): void {
    const { replicas } = this.parts;
    const others = replicas.others(block);
    if (others.length === 0) return;
    const certain = live.filter((storage) => isCertain(block, storage));
    if (certain.length === 0) return;
    // The damage in the good replicas may just not have been found yet, so a corrupt one stays until it has
    // been replaced, unless its node is the only place for the replacement.
    const keepsCorrupt = certain.length < block.file.replication && this.targetsFor(block).length > 0;
    for (const { storage, report, verdict } of others) {
      if (verdict === 'corrupt' && keepsCorrupt) continue;
      if (storage.node.mailbox) replicas.discard(block, storage.node, report.generationStamp);
    }
  }

  #discardExcess(block: Block, live: readonly Storage[]): void {
    if (live.length <= block.file.replication) return;
    let certain = live.filter((storage) => isCertain(block, storage));
    while (certain.length > block.file.replication) {
      const excess = chooseExcess(certain);
      this.parts.replicas.discard(block, excess.node, block.generationStamp);
      certain = certain.filter((storage) => storage !== excess);
    }
  }
}

/** Nothing is deleted on the strength of a replica whose node has gone quiet, or may have lost its disk. */
function isCertain(block: Block, { node }: Storage): boolean {
  return node.mailbox !== undefined && !node.unconfirmedBlockIds.has(block.id);
}
