import type { Host } from '../../shared/host/host.ts';
import type { Revocable } from '../../shared/host/revocable.ts';
import { withTimeout } from '../../shared/host/time.ts';
import type { ContainerId } from '../../shared/protocol/yarn/records.ts';
import { asError, invariant } from '../../shared/util/errors.ts';
import { Refusal } from './refusal.ts';
import type { NodePlan, Role } from './topology.ts';

export type NodeStatus = Readonly<{
  name: string;
  role: Role;
  /** The name by which block locations and containers refer to this node's machine. */
  host: string;
  rack?: string;
  state: 'up' | 'down' | 'paused';
  active?: boolean;
}>;

export type WorkerDaemon = Readonly<{
  registered: Promise<void>;
  /** A NodeManager's. Returns whether the container ran there. */
  killContainer?(id: ContainerId): boolean;
}>;

const JOIN_TIMEOUT_MS = 60_000;

/** One daemon of a cluster, through all of its deaths and restarts. */
export class ClusterNode<Daemon> {
  #process: Revocable | undefined;
  #daemon: Daemon | undefined;
  #hostname = '';
  #isPaused = false;
  #announcedState: NodeStatus['state'] = 'down';

  constructor(
    readonly plan: NodePlan,
    private readonly boot: (plan: NodePlan) => Revocable,
    private readonly startDaemon: (host: Host) => Promise<Daemon>,
    private readonly onChange: (status: NodeStatus) => void,
  ) {}

  /** Undefined while the node is down. */
  get daemon(): Daemon | undefined {
    return this.#daemon;
  }

  /** Undefined while the node is down. */
  get host(): Host | undefined {
    return this.#process?.host;
  }

  /** For a question about the daemon's state, which a paused one has too. */
  running(): Daemon {
    if (!this.#daemon) throw new Refusal('unavailable', `${this.plan.name} is down`);
    return this.#daemon;
  }

  /** For a request that waits for the daemon, as it would for ever on a paused one. */
  awake(): Daemon {
    if (this.#isPaused) throw new Refusal('unavailable', `${this.plan.name} is paused`);
    return this.running();
  }

  status(): NodeStatus {
    const { name, role, worker } = this.plan;
    const state = this.#daemon ? (this.#isPaused ? 'paused' : 'up') : 'down';
    return worker
      ? { name, role, host: this.#hostname, rack: worker.rack, state }
      : { name, role, host: this.#hostname, state, active: state !== 'down' };
  }

  async start(): Promise<Daemon> {
    const booted = this.boot(this.plan);
    this.#process = booted;
    this.#hostname = booted.host.network.hostname;
    try {
      this.#daemon = await this.startDaemon(booted.host);
      this.#announce();
      return this.#daemon;
    } catch (error) {
      booted.host.log.error({ err: error }, 'could not start');
      await this.kill();
      throw new Error(`${this.plan.name} could not start: ${asError(error).message}`, { cause: error });
    }
  }

  /** A daemon may try to reach its master for ever, but whoever started it has to hear of the trouble. */
  joined(this: ClusterNode<WorkerDaemon>): Promise<void> {
    invariant(this.#process && this.#daemon, 'only a running node can join');
    const what = `waiting for ${this.plan.name} to join the cluster`;
    return withTimeout(this.#process.host.clock, JOIN_TIMEOUT_MS, what, this.#daemon.registered);
  }

  /** A node that is down, or still starting, is left as it is. */
  pause(): void {
    this.#isPaused = this.#daemon !== undefined;
    if (this.#isPaused) this.#process?.pause();
    this.#announce();
  }

  resume(): void {
    this.#isPaused = false;
    this.#process?.resume();
    this.#announce();
  }

  async kill(): Promise<void> {
    this.#isPaused = false;
    const victim = this.#process;
    this.#process = undefined;
    this.#daemon = undefined;
    victim?.host.log.info({}, 'stopped');
    this.#announce();
    await victim?.revoke();
  }

  #announce(): void {
    const status = this.status();
    if (status.state === this.#announcedState) return;
    this.#announcedState = status.state;
    this.onChange(status);
  }
}
