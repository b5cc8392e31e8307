import type { Host } from '../../../shared/host/host.ts';
import type { ClusterNode } from '../node.ts';
import type { NodePlan } from '../topology.ts';
import { CallFaults, type CallRule, interferenceOf, stillStarting } from './call-faults.ts';
import type { Fault, FaultOf, Trigger } from './fault.ts';
import { type DiskCondition, faultyStorage } from './faulty-disk.ts';
import { NetworkFaults } from './network-faults.ts';
import { selectTargets } from './targets.ts';
import { Triggers } from './triggers.ts';

/** The faults that are events in a node's life, and so the cluster's to carry out. */
export interface Victims {
  nodes(): readonly ClusterNode<unknown>[];
  stop(nodes: readonly ClusterNode<unknown>[], options: Readonly<{ restart: boolean }>): Promise<void>;
  killContainer(id: string): void;
  /** `holdsSafeMode` may have changed. */
  reviewSafeMode(): void;
  corrupt(fault: FaultOf<'corrupt'>): Promise<void>;
}

type Strike = () => void | Promise<void>;

/** The layer around every node's Host. No service knows of it, and it is the same on real and simulated ones. */
export class FaultInjector {
  /** The faults that last, and those that wait for their trigger. */
  readonly #standing = new Set<Fault>();
  readonly #network = new NetworkFaults();
  readonly #calls = new CallFaults();
  readonly #disks = new Map<NodePlan, DiskCondition>();
  readonly #triggers = new Triggers(this.#calls);
  #wallOffsetMs = 0;

  constructor(private readonly victims: Victims) {}

  get holdsSafeMode(): boolean {
    return this.#standing.values().some(({ kind, when }) => kind === 'safe-mode' && !when);
  }

  around(node: NodePlan, host: Host): Host {
    return {
      ...host,
      clock: { ...host.clock, wallMs: () => host.clock.wallMs() + this.#wallOffsetMs },
      network: this.#network.around(node, host),
      intercept: (service, server) => this.#calls.around(service, server),
      ...faultyStorage(host, {
        condition: () => this.#disks.get(node),
        willWrite: (path, sizeBytes) => this.#triggers.willWrite(node, host, path, sizeBytes),
      }),
    };
  }

  /** Resolves once the fault has struck, or is waiting for its trigger. */
  async inject({ when, ...fault }: Fault): Promise<void> {
    const strike = this.#prepare(fault);
    if (when) this.#arm({ ...fault, when }, when, strike);
    else await strike();
  }

  list(): Fault[] {
    const paused = this.victims.nodes().filter((node) => node.status().state === 'paused');
    return [...paused.map(({ plan }): Fault => ({ kind: 'pause', target: plan.name })), ...this.#standing];
  }

  /** Killed nodes stay dead, and corrupt replicas corrupt. */
  clear(): void {
    for (const table of [this.#standing, this.#calls.rules, this.#disks, this.#triggers]) table.clear();
    this.#network.clear();
    this.victims.reviewSafeMode();
    for (const node of this.victims.nodes()) node.resume();
  }

  /** As `clear`, and the wall clock goes back to the true time. */
  reset(): void {
    this.clear();
    this.#wallOffsetMs = 0;
  }

  advanceClock(durationMs: number): void {
    this.#wallOffsetMs += durationMs;
  }

  /** Checks the fault now, though it may strike later. */
  #prepare(fault: Fault): Strike {
    if (fault.kind === 'corrupt') return () => this.victims.corrupt(fault);
    if (fault.kind === 'rpc') return this.#prepareRule(fault);
    if (fault.kind === 'safe-mode') return this.#lasting(fault, () => this.victims.reviewSafeMode());
    if (fault.kind === 'starting') return this.#lasting(fault, () => this.#calls.rules.add(stillStarting));
    if (fault.kind === 'kill' && isContainer(fault.target))
      return () => this.victims.killContainer(fault.target);
    const nodes = selectTargets(this.victims.nodes(), fault.target);
    const plans = nodes.map(({ plan }) => plan);
    const { kind } = fault;
    switch (kind) {
      case 'kill':
      case 'restart':
        return () => this.victims.stop(nodes, { restart: kind === 'restart' });
      case 'pause':
      case 'resume':
        return () => {
          for (const node of nodes) node[kind]();
        };
      case 'partition':
        return this.#lasting(fault, () => this.#network.partition(plans));
      case 'slow':
        return this.#lasting(fault, () => this.#network.slow(plans, fault));
      case 'disk-full':
      case 'disk-error':
        return this.#lasting(fault, () => {
          for (const plan of plans) this.#disks.set(plan, kind);
        });
    }
  }

  #prepareRule(fault: FaultOf<'rpc'>): Strike {
    const interfere = interferenceOf(fault);
    const rule: CallRule = {
      ...this.#calls.select(fault.method, fault.path),
      interfere: (...interception) => {
        if (fault.times !== undefined && --fault.times === 0) {
          this.#standing.delete(fault);
          this.#calls.rules.delete(rule);
        }
        return interfere(...interception);
      },
    };
    return this.#lasting(fault, () => this.#calls.rules.add(rule));
  }

  #lasting(fault: Fault, begin: () => unknown): Strike {
    return () => {
      this.#standing.add(fault);
      begin();
    };
  }

  #arm(waiting: Fault, trigger: Trigger, strike: Strike): void {
    const nodes = this.victims.nodes();
    const named =
      'target' in waiting && !isContainer(waiting.target) ? selectTargets(nodes, waiting.target) : [];
    const isDataNode = ({ plan }: ClusterNode<unknown>): boolean => plan.role === 'datanode';
    const counting = (named.some(isDataNode) ? named : nodes).filter(isDataNode).map(({ plan }) => plan);
    this.#triggers.arm(trigger, counting, async () => {
      this.#standing.delete(waiting);
      await strike();
    });
    this.#standing.add(waiting);
  }
}

function isContainer(target: string): boolean {
  return target.startsWith('container_');
}
