import type { ContainerId } from '../../../shared/protocol/yarn/records.ts';
import { asError } from '../../../shared/util/errors.ts';
import type { ClusterEvents } from '../events.ts';
import type { ClusterNode } from '../node.ts';
import type { NodePlan } from '../topology.ts';
import { effectOf, STILL_STARTING } from './call-effects.ts';
import type { CallRule, Conditions, Island, Referee } from './conditions.ts';
import { Directory } from './directory.ts';
import type { Fault, FaultOf, Misfire, Trigger } from './fault.ts';
import { InvalidFaultError } from './invalid-fault.ts';
import { containerNamed, selectTargets } from './targets.ts';

/** The faults that are events in a node's life, and so the cluster's to carry out. */
export interface Victims {
  nodes(): readonly ClusterNode[];
  stop(nodes: readonly ClusterNode[], options: Readonly<{ restart: boolean }>): Promise<void>;
  killContainer(id: ContainerId): Promise<void>;
  corrupt(fault: FaultOf<'corrupt'>): Promise<void>;
}

/** Far within what a date can hold, in every client's language. */
const MAX_CLOCK_YEARS = 100;
const YEAR_MS = 365 * 24 * 3_600_000;

type Strike = () => void | Promise<void>;

/** A fault that lasts, or that waits for its trigger. */
type Standing = {
  readonly fault: Fault;
  /** The nodes that it lies on. */
  readonly targets?: ReadonlySet<NodePlan>;
  /** Worked out when first needed, and again once one of them listens somewhere new. */
  island?: Island;
  readonly rule?: Omit<CallRule, 'id'>;
  /** How many more calls its trigger waits for. */
  callsLeft?: number;
  /** Each DataNode counts for itself, and the first to get there sets it off. */
  readonly bytesLeft?: Map<NodePlan, number>;
  readonly strike?: Strike;
};

/** Keeps a cluster's faults, and tells each node's layer what they mean for it. */
export class FaultInjector {
  /** Oldest first. */
  readonly #standing = new Map<number, Standing>();
  readonly #directory = new Directory();
  #misfires: Misfire[] = [];
  #lastId = 0;
  #wallOffsetMs = 0;

  constructor(
    private readonly victims: Victims,
    private readonly events: ClusterEvents,
  ) {}

  /** Resolves once the fault has struck, or is waiting for its trigger. */
  async inject(request: Fault): Promise<void> {
    const { when, ...fault } = request;
    const strike = this.#prepare(fault);
    await (when ? this.#arm(request, when, strike) : strike());
    this.events.publish('fault', () => request);
  }

  list(): Fault[] {
    const paused = this.victims.nodes().filter((node) => node.status().state === 'paused');
    return [
      ...paused.map(({ plan }): Fault => ({ kind: 'pause', target: plan.name })),
      ...this.#standing.values().map(({ fault }) => fault),
    ];
  }

  misfires(): Misfire[] {
    return [...this.#misfires];
  }

  /** Killed nodes stay dead, and corrupt replicas corrupt. */
  clear(): Promise<void> {
    const faults = this.list();
    if (faults.length > 0) this.events.publish('cleared', () => ({ faults }));
    this.#standing.clear();
    const imposed = this.#impose();
    for (const node of this.victims.nodes()) node.resume();
    return imposed;
  }

  /** As `clear`, and the wall clock goes back to the true time. */
  reset(): Promise<void> {
    this.#wallOffsetMs = 0;
    this.#misfires = [];
    return this.clear();
  }

  advanceClock(durationMs: number): Promise<void> {
    if (this.#wallOffsetMs + durationMs > MAX_CLOCK_YEARS * YEAR_MS)
      return Promise.reject(
        new InvalidFaultError(`The clock can be advanced by ${MAX_CLOCK_YEARS} years in all`),
      );
    this.#wallOffsetMs += durationMs;
    return this.#impose();
  }

  /** Of two faults of a kind on one node, the later one holds. */
  conditionsOf(node: NodePlan): Conditions {
    const rules: CallRule[] = [];
    const conditions = { wallOffsetMs: this.#wallOffsetMs, holdsSafeMode: false, countsBytes: false, rules };
    for (const [id, standing] of this.#standing) {
      if (standing.rule) rules.push({ id, ...standing.rule });
      Object.assign(conditions, this.#bearingOn(node, standing));
    }
    return conditions;
  }

  refereeOf(node: NodePlan): Referee {
    return {
      serves: (methods) => this.#directory.addMethods(methods),
      listens: (addresses, ip) => this.#noteListener(node, addresses, ip),
      hits: (ruleId) => this.#countCall(ruleId),
      willWrite: (sizeBytes) => this.#countBytes(node, sizeBytes),
    };
  }

  /** Checks the fault now, though it may strike later. */
  #prepare(fault: Fault): Strike {
    const lasting = (details: Omit<Standing, 'fault'>) => () => this.#add({ fault, ...details });
    if (fault.kind === 'corrupt') return () => this.victims.corrupt(fault);
    if (fault.kind === 'safe-mode') return lasting({});
    if (fault.kind === 'starting') return lasting({ rule: { effect: STILL_STARTING } });
    if (fault.kind === 'rpc') {
      const effect = effectOf(fault);
      return lasting({ rule: { ...this.#directory.selectCalls(fault.method, fault.path), effect } });
    }
    const container = fault.kind === 'kill' && containerNamed(fault.target);
    if (container) return () => this.victims.killContainer(container);
    const nodes = selectTargets(this.victims.nodes(), fault.target);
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
      case 'slow':
      case 'disk-full':
      case 'disk-error':
        return lasting({ targets: new Set(nodes.map(({ plan }) => plan)) });
    }
  }

  #arm(fault: Fault, trigger: Trigger, strike: Strike): Promise<void> {
    if ('nth' in trigger) {
      const calls =
        'stage' in trigger
          ? { method: 'beginStage', stage: trigger.stage }
          : this.#directory.selectCalls(trigger.call, trigger.path);
      return this.#add({
        fault,
        strike,
        callsLeft: trigger.nth,
        rule: { ...calls, effect: { kind: 'trigger' } },
      });
    }
    const nodes = this.victims.nodes();
    const named =
      'target' in fault && !containerNamed(fault.target) ? selectTargets(nodes, fault.target) : [];
    const isDataNode = ({ plan }: ClusterNode): boolean => plan.role === 'datanode';
    const counting = (named.some(isDataNode) ? named : nodes).filter(isDataNode);
    return this.#add({
      fault,
      strike,
      bytesLeft: new Map(counting.map(({ plan }) => [plan, trigger.bytes])),
    });
  }

  #add(standing: Standing): Promise<void> {
    this.#standing.set(++this.#lastId, standing);
    return this.#impose();
  }

  async #impose(): Promise<void> {
    await Promise.all(this.victims.nodes().map((node) => node.impose(this.conditionsOf(node.plan))));
  }

  #bearingOn(node: NodePlan, standing: Standing): Partial<Conditions> {
    const { fault, targets, bytesLeft } = standing;
    if (fault.when) return bytesLeft?.has(node) ? { countsBytes: true } : {};
    if (fault.kind === 'safe-mode') return { holdsSafeMode: true };
    if (!targets?.has(node)) return {};
    if (fault.kind === 'slow') return { slowness: fault };
    if (fault.kind === 'disk-full' || fault.kind === 'disk-error') return { disk: fault.kind };
    standing.island ??= this.#directory.islandOf(targets);
    return { island: standing.island };
  }

  #noteListener(node: NodePlan, addresses: readonly string[], ip: string): void {
    this.#directory.addListener(node, addresses, ip);
    const outdated = [...this.#standing.values()].filter(
      ({ island, targets }) => island && targets?.has(node),
    );
    for (const standing of outdated) standing.island = undefined;
    if (outdated.length > 0) void this.#impose();
  }

  async #countCall(id: number): Promise<boolean> {
    const standing = this.#standing.get(id);
    if (!standing) return false;
    const { fault } = standing;
    if (standing.callsLeft !== undefined) {
      if (--standing.callsLeft > 0) return false;
      await this.#fire([id]);
    } else if (fault.kind === 'rpc' && fault.times !== undefined && --fault.times === 0) {
      this.#standing.delete(id);
      void this.#impose();
    }
    return true;
  }

  async #countBytes(node: NodePlan, sizeBytes: number): Promise<boolean> {
    const dueIds: number[] = [];
    for (const [id, { bytesLeft }] of this.#standing) {
      const left = bytesLeft?.get(node);
      if (left === undefined) continue;
      bytesLeft?.set(node, left - sizeBytes);
      if (left < sizeBytes) dueIds.push(id);
    }
    if (dueIds.length > 0) await this.#fire(dueIds);
    return dueIds.length > 0;
  }

  /** The call or the write that has set them off waits for them. So a test hits the same moment each time. */
  async #fire(ids: readonly number[]): Promise<void> {
    const due = ids.flatMap((id) => this.#standing.get(id) ?? []);
    for (const id of ids) this.#standing.delete(id);
    void this.#impose();
    await Promise.all(due.map((standing) => this.#strikeLate(standing)));
  }

  /** Whoever injected it has had their answer, so a failure is kept for them to ask about. */
  async #strikeLate({ fault, strike }: Standing): Promise<void> {
    try {
      await strike?.();
      this.events.publish('triggered', () => ({ fault }));
    } catch (error) {
      const misfire = { fault, failure: asError(error).message };
      this.#misfires.push(misfire);
      this.events.publish('triggered', () => misfire);
      throw error;
    }
  }
}
