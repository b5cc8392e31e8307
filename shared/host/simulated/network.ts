import { systemError } from '../../util/errors.ts';
import { formatAddress } from '../address.ts';
import type { Clock, Connection, Network, Random } from '../host.ts';
import { type PipeSide, pipe } from '../pipe.ts';
import { randomBelow } from '../random.ts';
import { sleep } from '../time.ts';
import type { Party, Trace } from './trace.ts';

const FIRST_FREE_PORT = 40_000;
const LATENCY_MS = { least: 0.05, spread: 0.4 };
/** How often a delivery is split at a random byte, to keep every reader honest about message boundaries. */
const SPLIT_CHANCE = 0.1;

type Station = Party & Readonly<{ ip: string; random: Random }>;
type Port = Readonly<{ station: Station; accept(connection: Connection): void }>;

export class SimulatedNetwork {
  readonly #ports = new Map<string, Port>();
  #nextFreePort = FIRST_FREE_PORT;
  #stationCount = 0;

  constructor(
    private readonly clock: Clock,
    private readonly trace: Trace,
  ) {}

  /** The network as one machine sees it. */
  attach(machine: Omit<Station, 'number'>): Network {
    const station = { ...machine, number: this.#stationCount++ };
    const { hostname, ip } = station;
    return {
      hostname,
      ip,
      listen: async (wanted, accept) => {
        const port = wanted || this.#nextFreePort++;
        const names = [hostname, ip].map((host) => formatAddress({ host, port }));
        if (names.some((name) => this.#ports.has(name)))
          throw systemError('EADDRINUSE', `${names[0]} is taken`);
        const entry: Port = { station, accept };
        for (const name of names) this.#ports.set(name, entry);
        const close = (): void => {
          for (const name of names) if (this.#ports.get(name) === entry) this.#ports.delete(name);
        };
        return { address: { host: hostname, port }, close };
      },
      connect: async (address) => {
        await sleep(this.clock, latencyMs(station.random));
        const port = this.#ports.get(formatAddress(address));
        if (!port) throw systemError('ECONNREFUSED', `connect to ${formatAddress(address)}`);
        const [near, far] = pipe(this.#side(station, port.station), this.#side(port.station, station));
        port.accept(far);
        return near;
      },
    };
  }

  #side(station: Station, peer: Station): PipeSide {
    const { ip, random } = station;
    return {
      ip,
      afterTransit: (action) => void this.clock.after(latencyMs(random), action),
      recut: (chunks) => {
        const first = chunks[0];
        if (!first) return chunks;
        this.trace.recordDelivery(station, peer, chunks);
        if (first.length < 2 || random.fraction() >= SPLIT_CHANCE) return chunks;
        const cut = 1 + randomBelow(random, first.length - 1);
        return [first.subarray(0, cut), first.subarray(cut), ...chunks.slice(1)];
      },
    };
  }
}

function latencyMs(random: Random): number {
  return LATENCY_MS.least + random.fraction() * LATENCY_MS.spread;
}
