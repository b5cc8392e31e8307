import type { Clock } from '../../../shared/host/host.ts';
import { forEachInSlices } from '../../../shared/util/slices.ts';
import type { DataNode, Storage } from '../datanodes/datanode.ts';
import type { NameNodeSettings } from '../settings.ts';
import type { Block } from '../state/block.ts';
import type { BlockMap } from '../state/block-map.ts';
import { Arrivals } from './arrivals.ts';
import type { Locator } from './locator.ts';

const RETRY_DELAY_MS = 1000;
/** How long a pipeline's other members have to report, once the first has made the block complete. */
const STRAGGLER_TIMEOUT_MS = 2000;

/** The most urgent comes first. */
export const Urgency = { lastCopy: 0, veryShort: 1, short: 2, onOneRack: 3 } as const;
export type Urgency = (typeof Urgency)[keyof typeof Urgency];

/** The blocks that one node is to send, by urgency. */
type Backlog = Readonly<[Block[], Block[], Block[], Block[]]>;

export interface CopyPlanner {
  /** Asked when the block's turn has come, for by then its needs may have changed. */
  targetsFor(block: Block): Storage[];
  /** The block's copies have arrived, or won't. */
  review(block: Block): void;
}

/** Has DataNodes send blocks to each other, a few at a time from each. */
export class Copier {
  readonly #arrivals: Arrivals;
  readonly #backlogs = new Map<DataNode, Backlog>();
  readonly #waiting = new Map<Block, Urgency>();

  constructor(
    private readonly clock: Clock,
    private readonly settings: NameNodeSettings,
    private readonly blocks: BlockMap,
    private readonly locator: Locator,
    private readonly planner: CopyPlanner,
  ) {
    this.#arrivals = new Arrivals(clock, ({ block, source }) => {
      planner.review(block);
      if (source) this.#dispatch(source);
    });
  }

  /** Whether replicas of the block are on their way. */
  isExpected(block: Block): boolean {
    return this.#arrivals.of(block) !== undefined;
  }

  /** Queues the block at whichever of its replicas has the least to do. */
  request(block: Block, replicas: readonly Storage[], urgency: Urgency): void {
    if ((this.#waiting.get(block) ?? Number.POSITIVE_INFINITY) <= urgency) return;
    const sources = replicas.map(({ node }) => node).filter(({ mailbox }) => mailbox);
    const [source] = sources.sort(
      (a, b) => Number(a.isStale) - Number(b.isStale) || this.#loadOf(a) - this.#loadOf(b),
    );
    if (!source) return;
    const backlog = this.#backlogs.get(source) ?? [[], [], [], []];
    this.#backlogs.set(source, backlog);
    backlog[urgency].push(block);
    this.#waiting.set(block, urgency);
    this.#dispatch(source);
  }

  /** For the members of the block's pipeline that have yet to report it. */
  awaitStragglers(block: Block, nodes: readonly DataNode[]): void {
    if (nodes.length > 0) this.#arrivals.expect(block, undefined, nodes, STRAGGLER_TIMEOUT_MS);
  }

  arrived(block: Block, node: DataNode): void {
    this.#arrivals.arrived(block, node);
  }

  failed(blockId: number, source: DataNode): void {
    const block = this.blocks.get(blockId);
    if (!block || this.#arrivals.of(block)?.source !== source) return;
    // Whatever went wrong may well go wrong again, so pause before the next try.
    this.#arrivals.expect(block, undefined, [], RETRY_DELAY_MS);
    this.#dispatch(source);
  }

  blockRemoved(block: Block): void {
    this.#arrivals.end(block);
  }

  /** The node's commands went with its session, so its work is dealt out again. */
  sessionEnded(node: DataNode): void {
    const backlog = this.#backlogs.get(node);
    this.#backlogs.delete(node);
    this.#arrivals.nodeLost(node);
    forEachInSlices(this.clock, backlog?.flat() ?? [], (block) => {
      this.#waiting.delete(block);
      this.planner.review(block);
    });
  }

  #loadOf(node: DataNode): number {
    const waiting = this.#backlogs.get(node)?.reduce((sum, queue) => sum + queue.length, 0) ?? 0;
    return this.#arrivals.countFrom(node) + waiting;
  }

  #dispatch(source: DataNode): void {
    forEachInSlices(this.clock, this.#blocksToSend(source), (block) => {
      this.#waiting.delete(block);
      if (block.replicas.some(({ node }) => node === source)) this.#send(block, source);
      else this.planner.review(block);
    });
  }

  /** Takes from the node's backlog for as long as it has room for another copy. */
  *#blocksToSend(source: DataNode): Generator<Block> {
    while (this.#arrivals.countFrom(source) < this.settings.maxCopiesPerNode) {
      const backlog = this.#backlogs.get(source);
      const block = backlog?.find((queue) => queue.length > 0)?.pop();
      if (!block) return;
      yield block;
    }
  }

  #send(block: Block, source: DataNode): void {
    const targets = this.isExpected(block) ? [] : this.planner.targetsFor(block);
    if (targets.length === 0) return;
    const nodes = targets.map(({ node }) => node);
    this.#arrivals.expect(block, source, nodes, this.settings.copyTimeoutMs);
    source.mailbox?.copy(this.locator.forWriting(block, targets, source.name));
  }
}
