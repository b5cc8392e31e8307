import type { Clock, Timer } from '../../../shared/host/host.ts';
import type { RecoveryStep, ReplicaReport } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import type { DataNode, Storage } from '../datanodes/datanode.ts';
import type { Mailbox } from '../datanodes/mailbox.ts';

/** Long enough to copy a block. A node that hangs up is not waited for. */
const PATIENCE_MS = 30_000;

/** `held` is absent when the node has no replica. */
export type Answer = Readonly<{
  node: DataNode;
  held?: Readonly<{ storage: Storage; replica: ReplicaReport }>;
}>;

/** One step of a block's recovery, asked of several DataNodes at once. */
export class Round {
  readonly #awaited = new Set<DataNode>();
  readonly #answers = new Map<Answer, Mailbox | undefined>();
  readonly #timer: Timer;

  /** At least one of the nodes must be connected. */
  constructor(
    clock: Clock,
    readonly step: RecoveryStep,
    nodes: readonly DataNode[],
    private readonly onEnd: (answers: Answer[]) => void,
  ) {
    this.#timer = clock.after(PATIENCE_MS, () => this.#end());
    for (const node of nodes) {
      if (node.mailbox) this.#awaited.add(node);
      node.mailbox?.recover(step);
    }
  }

  answered(answer: Answer): void {
    if (this.#awaited.has(answer.node)) this.#answers.set(answer, answer.node.mailbox);
    this.giveUpOn(answer.node);
  }

  giveUpOn(node: DataNode): void {
    if (this.#awaited.delete(node) && this.#awaited.size === 0) this.#end();
  }

  #end(): void {
    this.#timer.cancel();
    this.#awaited.clear();
    // What a node said in an earlier session need not hold any more.
    const current = [...this.#answers].filter(([{ node }, mailbox]) => node.mailbox === mailbox);
    this.onEnd(current.map(([answer]) => answer));
  }
}
