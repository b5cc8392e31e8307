import { formatAddress } from '../../../shared/host/address.ts';
import type { Clock, Connection, Host, Network } from '../../../shared/host/host.ts';
import type { NodePlan } from '../topology.ts';
import { FaultyConnection } from './faulty-connection.ts';
import type { Road } from './lane.ts';

/** Timers are too coarse for shorter waits, so a link may run this far ahead of its bandwidth. */
const BURST_MS = 5;

export type Slowness = Readonly<{ latency?: number; bandwidth?: number }>;

/** What is wrong with one node's link. */
type Link = {
  slowness?: Slowness;
  /** The nodes that it can still reach, itself among them. */
  island?: ReadonlySet<NodePlan>;
  readonly busyUntilMs: { outgoing: number; incoming: number };
};

/** Whether the other end of a connection is one of these nodes. */
type PeerTest = (nodes: ReadonlySet<NodePlan>) => boolean;

/** Partitions and slow links. They act on a node's own connections, and so on outside clients too. */
export class NetworkFaults {
  readonly #links = new Map<NodePlan, Link>();
  readonly #listeners = new Map<string, NodePlan>();
  readonly #workerIps = new Map<NodePlan, string>();
  readonly #waiters: (() => void)[] = [];

  slow(nodes: readonly NodePlan[], slowness: Slowness): void {
    for (const node of nodes) this.#linkOf(node).slowness = slowness;
  }

  partition(nodes: readonly NodePlan[]): void {
    const island = new Set(nodes);
    for (const node of nodes) this.#linkOf(node).island = island;
    this.#announceChange();
  }

  clear(): void {
    for (const link of this.#links.values()) Object.assign(link, { slowness: undefined, island: undefined });
    this.#announceChange();
  }

  around(node: NodePlan, { network, clock }: Host): Network {
    const link = this.#linkOf(node);
    // Masters dial nobody, so whoever calls from their address is a client.
    if (node.worker) this.#workerIps.set(node, network.ip);
    const faulty = (connection: Connection, isAmong: PeerTest): Connection =>
      new FaultyConnection(clock, connection, {
        outgoing: this.#road(clock, link, 'outgoing', isAmong),
        incoming: this.#road(clock, link, 'incoming', isAmong),
      });
    return {
      hostname: network.hostname,
      ip: network.ip,
      listen: async (port, accept) => {
        const listener = await network.listen(port, (connection) =>
          accept(
            faulty(connection, (nodes) =>
              [...nodes].some((peer) => this.#workerIps.get(peer) === connection.remoteIp),
            ),
          ),
        );
        for (const host of [network.hostname, network.ip]) {
          this.#listeners.set(formatAddress({ host, port: listener.address.port }), node);
        }
        return listener;
      },
      connect: async (address) => {
        const isAmong: PeerTest = (nodes) => {
          const peer = this.#listeners.get(formatAddress(address));
          return peer !== undefined && nodes.has(peer);
        };
        while (link.island && !isAmong(link.island))
          await new Promise<void>((resolve) => this.#onChange(clock, resolve));
        return faulty(await network.connect(address), isAmong);
      },
    };
  }

  /** Latency is added on the way out only, so that a round trip takes it once. */
  #road(clock: Clock, link: Link, direction: 'outgoing' | 'incoming', isAmong: PeerTest): Road {
    return {
      isClear: () => !link.slowness && !link.island,
      isCut: () => link.island !== undefined && !isAmong(link.island),
      latencyMs: () => (direction === 'outgoing' ? (link.slowness?.latency ?? 0) : 0),
      reserve(sizeBytes) {
        const bandwidth = link.slowness?.bandwidth;
        if (!bandwidth) return 0;
        const nowMs = clock.monotonicMs();
        const startMs = Math.max(link.busyUntilMs[direction], nowMs - BURST_MS);
        link.busyUntilMs[direction] = startMs + (1000 * sizeBytes) / bandwidth;
        return link.busyUntilMs[direction] - nowMs;
      },
      onChange: (action) => this.#onChange(clock, action),
    };
  }

  /** By way of the node's clock, so that a dead node stays silent. */
  #onChange(clock: Clock, action: () => void): void {
    this.#waiters.push(() => clock.defer(action));
  }

  #announceChange(): void {
    for (const link of this.#links.values()) Object.assign(link.busyUntilMs, { outgoing: 0, incoming: 0 });
    for (const wake of this.#waiters.splice(0)) wake();
  }

  #linkOf(node: NodePlan): Link {
    const link = this.#links.get(node) ?? { busyUntilMs: { outgoing: 0, incoming: 0 } };
    this.#links.set(node, link);
    return link;
  }
}
