import type { Clock, Timer } from '../../../shared/host/host.ts';
import type { DataNode } from '../datanodes/datanode.ts';
import type { Block } from '../state/block.ts';

/** Replicas of one block that are on their way, from `source` or else from the block's writer. */
export type Arrival = Readonly<{ block: Block; source: DataNode | undefined; targets: Set<DataNode> }>;

/** The replicas that are expected soon, so that they are not ordered twice. A block has one arrival at most. */
export class Arrivals {
  readonly #byBlock = new Map<Block, Arrival & { timer: Timer }>();
  /** The blocks that each node sends or receives. */
  readonly #byNode = new Map<DataNode, Set<Block>>();

  constructor(
    private readonly clock: Clock,
    /** Told of an arrival that ended in any way but by `cancel`. */
    private readonly onEnd: (arrival: Arrival) => void,
  ) {}

  of(block: Block): Arrival | undefined {
    return this.#byBlock.get(block);
  }

  countFrom(source: DataNode): number {
    return [...(this.#byNode.get(source) ?? [])].filter((block) => this.of(block)?.source === source).length;
  }

  expect(block: Block, source: DataNode | undefined, targets: readonly DataNode[], timeoutMs: number): void {
    this.cancel(block);
    const timer = this.clock.after(timeoutMs, () => this.end(block));
    const arrival = { block, source, targets: new Set(targets), timer };
    this.#byBlock.set(block, arrival);
    for (const node of partiesOf(arrival))
      this.#byNode.set(node, (this.#byNode.get(node) ?? new Set()).add(block));
  }

  /** Call it once the node's replica has been recorded. */
  arrived(block: Block, node: DataNode): void {
    const targets = this.of(block)?.targets;
    if (!targets?.delete(node)) return;
    this.#byNode.get(node)?.delete(block);
    if (targets.size === 0) this.end(block);
  }

  /** Gives up on all that the node was to send or receive. */
  nodeLost(node: DataNode): void {
    for (const block of [...(this.#byNode.get(node) ?? [])]) this.end(block);
  }

  end(block: Block): void {
    const arrival = this.cancel(block);
    if (arrival) this.onEnd(arrival);
  }

  cancel(block: Block): Arrival | undefined {
    const arrival = this.#byBlock.get(block);
    if (!arrival) return undefined;
    arrival.timer.cancel();
    this.#byBlock.delete(block);
    for (const node of partiesOf(arrival)) this.#byNode.get(node)?.delete(block);
    return arrival;
  }
}

function partiesOf({ source, targets }: Arrival): DataNode[] {
  return source ? [source, ...targets] : [...targets];
}
