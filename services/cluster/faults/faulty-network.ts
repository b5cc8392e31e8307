import { formatAddress } from '../../../shared/host/address.ts';
import type { Address, Connection, Host, Listener, Network } from '../../../shared/host/host.ts';
import type { Conditions, Island, Referee, Slowness } from './conditions.ts';
import { FaultyConnection } from './faulty-connection.ts';
import type { Road } from './lane.ts';

/** Timers are too coarse for shorter waits, so a link may run this far ahead of its bandwidth. */
const BURST_MS = 5;

/** Whether the other end of a connection is there. */
type PeerTest = (island: Island) => boolean;

/** A node's partition and slow link. They act on its own connections, and so on outside clients too. */
export class FaultyNetwork implements Network {
  readonly hostname: string;
  readonly ip: string;
  readonly #waiters: (() => void)[] = [];
  #slowness: Slowness | undefined;
  #island: Island | undefined;
  #busyUntilMs = { outgoing: 0, incoming: 0 };

  constructor(
    private readonly host: Host,
    private readonly referee: Referee,
  ) {
    this.hostname = host.network.hostname;
    this.ip = host.network.ip;
  }

  impose({ slowness, island }: Conditions): void {
    if (slowness?.bandwidth !== this.#slowness?.bandwidth) this.#busyUntilMs = { outgoing: 0, incoming: 0 };
    this.#slowness = slowness;
    this.#island = island;
    // By way of the node's clock, so that a dead node stays silent.
    for (const wake of this.#waiters.splice(0)) this.host.clock.defer(wake);
  }

  async listen(port: number, accept: (connection: Connection) => void): Promise<Listener> {
    const listener = await this.host.network.listen(port, (connection) =>
      accept(this.#faulty(connection, ({ workerIps }) => workerIps.has(connection.remoteIp))),
    );
    const addresses = [this.hostname, this.ip].map((host) => formatAddress({ ...listener.address, host }));
    this.referee.listens(addresses, this.ip);
    return listener;
  }

  async connect(address: Address): Promise<Connection> {
    const isOn: PeerTest = ({ addresses }) => addresses.has(formatAddress(address));
    while (this.#isCut(isOn)) await new Promise<void>((resolve) => this.#waiters.push(resolve));
    return this.#faulty(await this.host.network.connect(address), isOn);
  }

  #isCut(isOn: PeerTest): boolean {
    return this.#island !== undefined && !isOn(this.#island);
  }

  #faulty(connection: Connection, isOn: PeerTest): Connection {
    return new FaultyConnection(this.host.clock, connection, {
      outgoing: this.#road('outgoing', isOn),
      incoming: this.#road('incoming', isOn),
    });
  }

  /** Latency is added on the way out only, so that a round trip takes it once. */
  #road(direction: 'outgoing' | 'incoming', isOn: PeerTest): Road {
    return {
      isClear: () => !this.#slowness && !this.#island,
      isCut: () => this.#isCut(isOn),
      latencyMs: () => (direction === 'outgoing' ? (this.#slowness?.latency ?? 0) : 0),
      reserve: (sizeBytes) => {
        const bandwidth = this.#slowness?.bandwidth;
        if (!bandwidth) return 0;
        const nowMs = this.host.clock.monotonicMs();
        const startMs = Math.max(this.#busyUntilMs[direction], nowMs - BURST_MS);
        this.#busyUntilMs[direction] = startMs + (1000 * sizeBytes) / bandwidth;
        return this.#busyUntilMs[direction] - nowMs;
      },
      onChange: (action) => void this.#waiters.push(action),
    };
  }
}
