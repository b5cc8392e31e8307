import type { Disk, Host } from '../../shared/host/host.ts';
import { asError } from '../../shared/util/errors.ts';
import type { Conditions } from './faults/conditions.ts';
import type { NodeProcess, NodeState, Roles } from './node-process.ts';
import { Refusal } from './refusal.ts';
import type { NodePlan, Role } from './topology.ts';

export type NodeStatus = Readonly<{
  name: string;
  role: Role;
  /** The name by which block locations and containers refer to this node's machine. */
  host: string;
  rack?: string;
  state: NodeState;
  active?: boolean;
  /** Absent while a daemon that has a process to itself is down. */
  pid?: number;
}>;

/** One daemon of a cluster, through all of its deaths and restarts. */
export class ClusterNode<Started extends Roles[Role] = Roles[Role]> {
  #process: NodeProcess<Started> | undefined;
  #started: Started | undefined;
  #hostname = '';
  #state: NodeState = 'down';
  #nextChange = Promise.withResolvers<undefined>();

  constructor(
    readonly plan: NodePlan,
    private readonly launch: (onChange: (state: NodeState) => void) => NodeProcess<Started>,
    private readonly announce: (status: NodeStatus) => void,
  ) {}

  /** Undefined while the node is down, or if it runs in another process. */
  get daemon(): Started['daemon'] | undefined {
    return this.#started?.daemon;
  }

  /** Undefined while the node is down, or if it runs in another process. */
  get host(): Host | undefined {
    return this.#process?.host;
  }

  /** Resolves to undefined unless the node stays up: the disk of one that is killed or paused never answers. */
  async onDisk<T>(work: (disk: Disk) => Promise<T>): Promise<T | undefined> {
    if (!this.#process || this.#state !== 'up') return undefined;
    return Promise.race([work(this.#process.disk), this.#nextChange.promise]);
  }

  /** For a question about the daemon's state. A paused one can answer it only if it is in this process. */
  running(): Started['controls'] {
    if (!this.#started) throw unavailable(this.plan, 'down');
    return this.#started.controls;
  }

  /** For a request that waits for the daemon, as it would for ever on a paused one. */
  awake(): Started['controls'] {
    if (this.#state === 'paused') throw unavailable(this.plan, 'paused');
    return this.running();
  }

  /** Resolves to undefined if the daemon can't answer. */
  async tryAsking<T>(question: (controls: Started['controls']) => T): Promise<Awaited<T> | undefined> {
    try {
      return await question(this.running());
    } catch (error) {
      if (error instanceof Refusal && error.reason === 'unavailable') return undefined;
      throw error;
    }
  }

  status(): NodeStatus {
    const { name, role, worker } = this.plan;
    const state = this.#state;
    const pid = this.#started && this.#process?.pid;
    const place = worker ? { rack: worker.rack, state } : { state, active: state !== 'down' };
    return { name, role, host: this.#hostname, ...place, ...(pid && { pid }) };
  }

  async start(): Promise<Started['controls']> {
    const life = this.launch((state) => {
      // A start that fails says so itself.
      if (this.#process !== life || !this.#started) return;
      if (state === 'down') void this.kill();
      else this.#become(state);
    });
    this.#process = life;
    this.#hostname = life.hostname;
    try {
      this.#started = await life.start();
      this.#become('up');
      return this.#started.controls;
    } catch (error) {
      await this.kill();
      throw new Error(`${this.plan.name} could not start: ${asError(error).message}`, { cause: error });
    }
  }

  async impose(conditions: Conditions): Promise<void> {
    await this.#process?.impose(conditions);
  }

  /** A node that is down, or still starting, is left as it is. */
  pause(): void {
    if (!this.#started) return;
    this.#process?.pause();
    this.#become('paused');
  }

  resume(): void {
    if (!this.#started) return;
    this.#become('up');
    this.#process?.resume();
  }

  async kill(): Promise<void> {
    const victim = this.#process;
    this.#process = undefined;
    this.#started = undefined;
    const gone = victim?.kill();
    this.#become('down');
    await gone;
  }

  #become(state: NodeState): void {
    if (state === this.#state) return;
    this.#state = state;
    this.#nextChange.resolve(undefined);
    this.#nextChange = Promise.withResolvers();
    this.announce(this.status());
  }
}

export function unavailable({ name }: NodePlan, state: NodeState): Refusal {
  return new Refusal('unavailable', `${name} is ${state}`);
}
