import type { Clock, Disk, Host, KeyValueStore, Network, Random } from '../host.ts';
import { type Revocable, revocable } from '../revocable.ts';
import { seededRandom } from '../seeded-random.ts';
import { simulatedDisk } from './disk.ts';
import { Drive } from './drive.ts';
import { FileTree } from './file-tree.ts';
import type { SimulatedNetwork } from './network.ts';
import { type Programs, runProgram } from './programs.ts';
import { simulatedStore } from './store.ts';
import type { Trace } from './trace.ts';

/** What all the machines of one simulation share. */
export type World = Readonly<{
  seed: number;
  clock: Clock;
  network: SimulatedNetwork;
  trace: Trace;
  programs: Programs;
}>;

/** A simulated computer: an address and a disk, which outlive the processes that run on it. */
export class Machine {
  readonly #tree = new FileTree();
  readonly #stores = new Map<string, Map<string, Buffer>>();
  readonly #running = new Set<Revocable>();
  readonly #random: Random;
  readonly #drive: Drive;
  readonly #disk: Disk;
  readonly #network: Network;
  #lastPid = 0;

  constructor(
    private readonly world: World,
    readonly hostname: string,
    readonly ip: string,
  ) {
    this.#random = seededRandom(`${world.seed} ${hostname}`);
    this.#drive = new Drive(world.clock, this.#random);
    this.#disk = simulatedDisk(this.#tree, this.#drive, world.clock);
    this.#network = world.network.attach({ hostname, ip, random: this.#random });
  }

  /** A Host for a new process. `name` marks its lines in the trace. */
  boot(name: string): Revocable {
    const life = revocable(this.#hostFor(name, ++this.#lastPid));
    const booted: Revocable = {
      ...life,
      revoke: () => life.revoke().finally(() => this.#running.delete(booted)),
    };
    this.#running.add(booted);
    return booted;
  }

  /** Kills every process, and loses or tears whatever was not synced. */
  async losePower(): Promise<void> {
    this.world.trace.record(this.hostname, 'loses power');
    const deaths = [...this.#running].map(({ revoke }) => revoke());
    this.#drive.losePower();
    this.#tree.losePower(this.#random);
    await Promise.all(deaths);
  }

  #hostFor(name: string, pid: number): Host {
    const { seed, clock, trace, programs } = this.world;
    return {
      clock,
      random: seededRandom(`${seed} ${this.hostname} ${pid}`),
      network: this.#network,
      disk: this.#disk,
      log: trace.loggerFor(name),
      openStore: (path) => this.#drive.access(() => this.#openStore(path)),
      processes: {
        launch: (launch) => {
          const childPid = this.#lastPid + 1;
          return runProgram(childPid, this.boot(`${this.hostname}/${childPid}`), launch, programs);
        },
      },
    };
  }

  #openStore(path: string): KeyValueStore {
    const entries = this.#stores.get(path) ?? new Map();
    this.#stores.set(path, entries);
    return simulatedStore(entries, this.#drive);
  }
}
