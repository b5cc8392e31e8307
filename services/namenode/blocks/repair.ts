import { wantedTypes } from '../../../shared/hdfs/storage-policy.ts';
import type { Clock } from '../../../shared/host/host.ts';
import { forEachInSlices } from '../../../shared/util/slices.ts';
import { IdSet } from '../collections/id-set.ts';
import { type DataNode, isInService, type Storage } from '../datanodes/datanode.ts';
import type { Topology } from '../datanodes/topology.ts';
import type { NameNodeSettings } from '../settings.ts';
import type { Block } from '../state/block.ts';
import type { BlockMap } from '../state/block-map.ts';
import { policyOf } from '../state/storage-policies.ts';
import { Copier, type CopyPlanner, Urgency } from './copier.ts';
import type { Locator } from './locator.ts';
import { chooseExcess, type Placement, typesToAdd } from './placement.ts';
import type { Replicas } from './replicas.ts';
import type { SafeMode } from './safe-mode.ts';

type Parts = Readonly<{
  clock: Clock;
  settings: NameNodeSettings;
  blocks: BlockMap;
  topology: Topology;
  placement: Placement;
  replicas: Replicas;
  locator: Locator;
  safeMode: SafeMode;
  onReviewed(block: Block): void;
}>;

/** Brings each complete block to the replicas that it should have: no fewer, no more, and none that are bad. */
export class Repair implements CopyPlanner {
  readonly copier: Copier;
  /** Blocks that have a good replica, but need another. */
  readonly short = new IdSet();
  /** Those of `short` that have one replica in service, or none. */
  readonly atRisk = new IdSet();
  /** Those of `short` that lack only a second rack. */
  readonly onOneRack = new IdSet();
  /** Blocks with no good replica. */
  readonly missing = new IdSet();
  /** Those of `missing` that were to have only one. */
  readonly missingUnreplicated = new IdSet();
  /** Blocks with a corrupt replica, whatever others they have. */
  readonly corrupt = new IdSet();
  #isRunning = false;
  #isRetryDue = false;
  #replaced: DataNode | undefined;

  constructor(private readonly parts: Parts) {
    this.copier = new Copier(parts.clock, parts.settings, parts.blocks, parts.locator, this);
  }

  /** Until this is called, nothing is copied or deleted. Call it again after each spell of safe mode. */
  start(): void {
    this.#isRunning = true;
    this.#reviewAll();
  }

  review(block: Block): void {
    const isTended = this.#isRunning && this.#isRepairable(block);
    if (isTended && !this.parts.safeMode.isOn && !this.copier.isExpected(block)) this.#mend(block);
    const { short, atRisk, onOneRack, missing, missingUnreplicated, corrupt } = this;
    for (const ids of [short, atRisk, onOneRack, missing, missingUnreplicated, corrupt]) ids.delete(block.id);
    if (isTended) this.#tally(block);
    this.parts.onReviewed(block);
  }

  reviewEach(blockIds: IdSet): void {
    forEachInSlices(this.parts.clock, blockIds.copy(), (id) => {
      const block = this.parts.blocks.get(id);
      if (block) this.review(block);
    });
  }

  /** If recording a replica leaves one too many, that of the `replaced` node goes, unless a rack would go with it. */
  replacing(replaced: DataNode | undefined, record: () => void): void {
    this.#replaced = replaced;
    record();
    this.#replaced = undefined;
  }

  isShort(block: Block): boolean {
    return this.#shortfallOf(block, this.#inService(block)) > 0;
  }

  targetsFor(block: Block): Storage[] {
    if (!this.#isRepairable(block) || this.parts.safeMode.isOn) return [];
    const inService = this.#inService(block);
    const holders = inService.map(({ node }) => node);
    const needsOnlyRack = inService.length >= this.parts.blocks.replicationOf(block);
    const policy = policyOf(block.file);
    return this.parts.placement.choose({
      types: typesToAdd(policy, inService, this.#shortfallOf(block, inService)),
      fallbacks: policy.replicationFallbacks,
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
    this.parts.clock.defer(() => {
      this.#isRetryDue = false;
      this.reviewEach(this.short);
    });
  }

  #mend(block: Block): void {
    const live = this.parts.replicas.live(block);
    if (live.length === 0) return;
    const inService = live.filter(isInService);
    const urgency = this.#urgencyOf(block, inService);
    this.#discardBad(block, live);
    if (urgency === undefined) this.#discardExcess(block, inService);
    else this.copier.request(block, live, urgency);
  }

  #tally(block: Block): void {
    const { replicas } = this.parts;
    if (replicas.corrupt(block).length > 0) this.corrupt.add(block.id);
    const live = replicas.live(block);
    if (live.length === 0) {
      this.missing.add(block.id);
      if (this.parts.blocks.replicationOf(block) === 1) this.missingUnreplicated.add(block.id);
      return;
    }
    const urgency = this.#urgencyOf(block, live.filter(isInService));
    if (urgency !== undefined) this.short.add(block.id);
    if (urgency === Urgency.lastCopy) this.atRisk.add(block.id);
    if (urgency === Urgency.onOneRack) this.onOneRack.add(block.id);
  }

  /** Undefined for a block that needs no copy. */
  #urgencyOf(block: Block, inService: readonly Storage[]): Urgency | undefined {
    const replication = this.parts.blocks.replicationOf(block);
    if (this.#shortfallOf(block, inService) === 0) return undefined;
    if (inService.length >= replication) return Urgency.onOneRack;
    if (inService.length <= 1) return Urgency.lastCopy;
    return inService.length * 3 < replication ? Urgency.veryShort : Urgency.short;
  }

  #inService(block: Block): Storage[] {
    return this.parts.replicas.live(block).filter(isInService);
  }

  #reviewAll(): void {
    if (this.#isRunning)
      forEachInSlices(this.parts.clock, this.parts.blocks.values(), (block) => this.review(block));
  }

  #isRepairable(block: Block): boolean {
    return block.state === 'complete' && this.parts.blocks.get(block.id) === block;
  }

  #shortfallOf(block: Block, live: readonly Storage[]): number {
    const replication = this.parts.blocks.replicationOf(block);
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
    const keepsCorrupt =
      certain.length < this.parts.blocks.replicationOf(block) && this.targetsFor(block).length > 0;
    for (const { storage, report, verdict } of others) {
      if (verdict === 'corrupt' && keepsCorrupt) continue;
      if (storage.node.mailbox) replicas.discard(block, storage.node, report.generationStamp);
    }
  }

  #discardExcess(block: Block, live: readonly Storage[]): void {
    if (live.length <= this.parts.blocks.replicationOf(block)) return;
    const wanted = wantedTypes(policyOf(block.file), this.parts.blocks.replicationOf(block));
    let certain = live.filter((storage) => isCertain(block, storage));
    while (certain.length > this.parts.blocks.replicationOf(block)) {
      const excess = chooseExcess(certain, wanted, this.#replaced);
      this.parts.replicas.discard(block, excess.node, block.generationStamp);
      certain = certain.filter((storage) => storage !== excess);
    }
  }
}

/** Nothing is deleted on the strength of a replica whose node has gone quiet, or may have lost its disk. */
function isCertain(block: Block, { node }: Storage): boolean {
  return node.mailbox !== undefined && !node.unconfirmedBlockIds.has(block.id);
}
