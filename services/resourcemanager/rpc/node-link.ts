import type { Clock, Timer } from '../../../shared/host/host.ts';
import { IdleTimer } from '../../../shared/host/time.ts';
import {
  HEARTBEAT_HOLD_MS,
  type NodeCommand,
  type NodeRegistration,
} from '../../../shared/protocol/yarn/node-tracker.ts';
import type { Caller } from '../../../shared/rpc/service.ts';
import type { ClusterNode, Order } from '../cluster-node.ts';
import { HeldCall } from '../held-call.ts';
import type { Nodes } from '../nodes.ts';
import type { ResourceManager } from '../resource-manager.ts';
import { SILENT_NODE_LIMIT_MS } from '../settings.ts';

const DISCONNECTED_LIMIT_MS = 2000;
const COMMANDS_PER_HEARTBEAT = 100;

/** One session of a NodeManager: it carries the node's commands, and tells when the node is lost. */
export class NodeLink {
  readonly node: ClusterNode;
  readonly #clock: Clock;
  readonly #nodes: Nodes;
  readonly #holdMs: number;
  readonly #disconnectedLimitMs: number;
  readonly #heartbeat: HeldCall<NodeCommand[]>;
  readonly #silence: IdleTimer;
  #disconnection: Timer | undefined;
  #caller: Caller | undefined;
  #unacknowledged: NodeCommand[] = [];
  #lastSequence = 0;

  constructor(
    { context, nodes }: ResourceManager,
    readonly sessionId: number,
    registration: NodeRegistration,
    caller: Caller,
  ) {
    const { nodeExpiryMs } = context.settings;
    const silentLimitMs = nodeExpiryMs ?? SILENT_NODE_LIMIT_MS;
    this.#clock = context.host.clock;
    this.#nodes = nodes;
    this.#holdMs = Math.min(HEARTBEAT_HOLD_MS, silentLimitMs / 3);
    this.#disconnectedLimitMs = nodeExpiryMs ?? DISCONNECTED_LIMIT_MS;
    this.#heartbeat = new HeldCall(this.#clock, () => this.#dueCommands());
    this.node = nodes.add(caller.user, registration, (order) => this.#enqueue(order));
    this.#silence = new IdleTimer(this.#clock, silentLimitMs, () =>
      this.close(`it was silent for ${silentLimitMs} ms`),
    );
    this.#heardFrom(caller);
  }

  heartbeat(acknowledgedSequence: number, caller: Caller): NodeCommand[] | Promise<NodeCommand[]> {
    this.#heardFrom(caller);
    this.#unacknowledged = this.#unacknowledged.filter(({ sequence }) => sequence > acknowledgedSequence);
    return this.#unacknowledged.length > 0 ? this.#dueCommands() : this.#heartbeat.hold(this.#holdMs);
  }

  /** Gives the node up for lost. */
  close(reason: string): void {
    this.#silence.cancel();
    this.#disconnection?.cancel();
    this.#caller = undefined;
    this.#unacknowledged = [];
    this.#heartbeat.answer();
    this.#nodes.lose(this.node, reason);
  }

  #enqueue(order: Order): void {
    this.#unacknowledged.push({ ...order, sequence: ++this.#lastSequence });
    this.#heartbeat.answerSoon();
  }

  #dueCommands(): NodeCommand[] {
    return this.#unacknowledged.slice(0, COMMANDS_PER_HEARTBEAT);
  }

  #heardFrom(caller: Caller): void {
    this.node.lastHeardWallMs = this.#clock.wallMs();
    this.#silence.touch();
    if (caller === this.#caller) return;
    this.#caller = caller;
    this.#disconnection?.cancel();
    void caller.disconnected.then(() => {
      if (caller !== this.#caller) return;
      const limitMs = this.#disconnectedLimitMs;
      this.#disconnection = this.#clock.after(limitMs, () =>
        this.close(`its connection was gone for ${limitMs} ms`),
      );
    });
  }
}
