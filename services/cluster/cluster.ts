import { posix } from 'node:path';
import type { Configuration } from '../../shared/config/configuration.ts';
import type { DaemonSetup } from '../../shared/config/daemon.ts';
import type { AuditEvent, AuditQuery } from '../namenode/index.ts';
import { ClusterEvents } from './events.ts';
import { corrupt, killContainer } from './faults/damage.ts';
import type { Fault } from './faults/fault.ts';
import { FaultInjector } from './faults/injector.ts';
import { InvalidFaultError } from './faults/invalid-fault.ts';
import { selectTargets } from './faults/targets.ts';
import { ClusterNode, type NodeStatus } from './node.ts';
import type { Launch, Roles } from './node-process.ts';
import { Refusal } from './refusal.ts';
import { ClusterSettings, type SettingsSource, type Values } from './settings.ts';
import {
  checkLabelledWorkers,
  grown,
  type NodePlan,
  planNodes,
  type Role,
  type Shape,
  shrunk,
  type Worker,
} from './topology.ts';

export type ClusterSetup = Shape &
  Pick<DaemonSetup, 'config' | 'secret' | 'superuser'> &
  Readonly<{
    /** Each daemon gets a folder in this one. */
    dataDir: string;
    launch: Launch;
    /** Without one, a refresh finds the settings as they were. */
    source?: SettingsSource;
    /** Stores the shape for the next start, when a worker comes or goes. It may refuse. */
    keepShape?(shape: Shape): Promise<void>;
  }>;

type WorkerNode = ClusterNode<Roles['datanode' | 'nodemanager']>;

/** A worker may try to reach its master for ever, but whoever started it has to hear of the trouble. */
const JOIN_TIMEOUT_MS = 60_000;

/** The daemons of one cluster, wired to each other. */
export class Cluster {
  readonly nameNode: ClusterNode<Roles['namenode']>;
  readonly resourceManager: ClusterNode<Roles['resourcemanager']>;
  readonly events = new ClusterEvents();
  readonly faults: FaultInjector = new FaultInjector(
    {
      nodes: () => this.#nodes(),
      stop: (nodes, { restart }) =>
        this.#inTurn(async () => {
          await Promise.all(nodes.map((node) => node.kill()));
          if (!restart || this.#stopping) return;
          // A fault that waited for its trigger may name a node that has been removed since.
          const members = new Set(this.#nodes());
          await allStarted(nodes.filter((node) => members.has(node)).map((node) => node.start()));
        }),
      killContainer: (id) => killContainer(this.#workers, id),
      corrupt: (fault) => corrupt(fault, this.nameNode, this.#workers, this.setup.dataDir),
    },
    this.events,
  );
  readonly #settings: ClusterSettings;
  readonly #firstWorkers: readonly WorkerNode[];
  readonly #stopRequested = Promise.withResolvers<void>();
  #workers: readonly WorkerNode[];
  #shape: Shape;
  #lastChange: Promise<unknown> = Promise.resolve();
  #stopping = false;

  constructor(private readonly setup: ClusterSetup) {
    const { nameNode, resourceManager, workers } = planNodes(setup);
    checkLabelledWorkers(setup, setup.config);
    this.#shape = setup;
    this.#settings = new ClusterSettings(setup.config, setup.source);
    this.nameNode = this.#node(nameNode);
    this.resourceManager = this.#node(resourceManager);
    this.#firstWorkers = workers.map((plan) => this.#node(plan));
    this.#workers = this.#firstWorkers;
  }

  /** The settings, with the addresses at which the masters came to listen. */
  get config(): Configuration {
    return this.#settings.config;
  }

  /** Resolves once every worker has joined, or on `stop`. If it fails, call `stop`. */
  start(): Promise<void> {
    return this.#inTurn(() => this.#startAll());
  }

  /** Starts again with the first workers and settings, and no faults. `erase` runs while all nodes are down. */
  reset(erase: () => Promise<void>): Promise<void> {
    // At once, since a fault may be holding up the change that has the turn.
    void this.faults.clear();
    return this.#whileRunning(async () => {
      await this.#killAll();
      await this.faults.reset();
      this.#shape = this.setup;
      this.#workers = this.#firstWorkers;
      this.#settings.reset();
      await erase();
      await this.#startAll();
      this.events.publish('reset', () => ({}));
    });
  }

  /** Resolves to its DataNode and NodeManager, once they have joined. */
  addWorker(rack?: string): Promise<NodeStatus[]> {
    return this.#whileRunning(async () => {
      this.nameNode.awake();
      this.resourceManager.awake();
      const { shape, number } = grown(this.#shape, rack);
      const plans = planNodes(shape).workers.filter(({ worker }) => worker.number === number);
      const added = plans.map((plan) => this.#node(plan));
      // Before it can hold a block, so that no crash leaves data on a node that the folder has not heard of.
      await this.#reshape(shape, [...this.#workers, ...added]);
      await this.#startWorkers(added);
      return added.map((node) => node.status());
    });
  }

  /** Stops a worker for good, unless `check` throws when its turn has come. Its folders stay as they are. */
  removeWorker(name: string, check: (worker: Worker) => Promise<void>): Promise<void> {
    return this.#whileRunning(async () => {
      const worker = this.workerOf(name);
      const daemons = this.#workers.filter(({ plan }) => plan.worker === worker);
      const shape = shrunk(this.#shape, worker);
      await check(worker);
      await this.#reshape(
        shape,
        this.#workers.filter((node) => !daemons.includes(node)),
      );
      await Promise.all(daemons.map((node) => node.kill()));
    });
  }

  /** The machine of a DataNode or a NodeManager. */
  workerOf(name: string): Worker {
    const wanted = name.trim().toLowerCase();
    const worker = this.#workers.find(({ plan }) => plan.name === wanted)?.plan.worker;
    if (!worker) throw new Refusal('unknown', `This cluster has no DataNode or NodeManager named "${name}"`);
    return worker;
  }

  /** Resolves once the fault has struck, or awaits its trigger. The rest of the cluster finds out in its own time. */
  async fault(fault: Fault): Promise<void> {
    if (this.#stopping) throw new InvalidFaultError('The cluster has been stopped');
    await this.faults.inject(fault);
  }

  /** The latest operations on HDFS, oldest first. */
  async audit(query?: AuditQuery): Promise<AuditEvent[]> {
    return this.nameNode.running().audit(query);
  }

  /** As `yarn rmadmin -refreshQueues`, with `changes` on top of what it reads. Returns the settings without effect. */
  async refreshQueues(changes?: Values): Promise<string[]> {
    return this.resourceManager.awake().refreshQueues(changes);
  }

  nodeStatuses(): NodeStatus[] {
    return this.#nodes().map((node) => node.status());
  }

  /** The nodes that a fault's target names. */
  select(target: string): NodeStatus[] {
    return selectTargets(this.#nodes(), target).map((node) => node.status());
  }

  stop(): Promise<void> {
    this.#stopping = true;
    this.#stopRequested.resolve();
    return this.#inTurn(() => this.#killAll());
  }

  async #startAll(): Promise<void> {
    const [nameNode, resourceManager] = await allStarted([
      this.nameNode.start(),
      this.resourceManager.start(),
    ]);
    this.#settings.noteAddresses({ ...(await nameNode.addresses()), ...(await resourceManager.addresses()) });
    await this.#startWorkers(this.#workers);
  }

  async #startWorkers(workers: readonly WorkerNode[]): Promise<void> {
    const started = await allStarted(workers.map((worker) => worker.start()));
    const joined = Promise.all(started.map((worker) => worker.joined(JOIN_TIMEOUT_MS)));
    await Promise.race([joined, this.#stopRequested.promise]);
  }

  async #killAll(): Promise<void> {
    await Promise.all(this.#nodes().map((node) => node.kill()));
  }

  async #reshape(shape: Shape, workers: readonly WorkerNode[]): Promise<void> {
    await this.setup.keepShape?.(shape);
    this.#shape = shape;
    // A stable sort, which keeps each role in the order of its numbers.
    this.#workers = workers.toSorted((a, b) => a.plan.role.localeCompare(b.plan.role));
  }

  #nodes(): ClusterNode[] {
    return [this.nameNode, this.resourceManager, ...this.#workers];
  }

  #node<R extends Role>(plan: NodePlan<R>): ClusterNode<Roles[R]> {
    const { launch, secret, superuser } = this.setup;
    const { faults, events } = this;
    const lasting = { plan, secret, superuser, dataDir: posix.join(this.setup.dataDir, plan.name) };
    const supervisor = { referee: faults.refereeOf(plan), settings: this.#settings.keeper, events };
    return new ClusterNode(
      plan,
      (onChange) =>
        launch(
          { ...lasting, config: this.config, conditions: faults.conditionsOf(plan) },
          supervisor,
          onChange,
        ),
      (status) => events.publish('node', () => status),
    );
  }

  #whileRunning<T>(change: () => Promise<T>): Promise<T> {
    return this.#inTurn(() => {
      if (this.#stopping) throw new Refusal('unavailable', 'The cluster has been stopped');
      return change();
    });
  }

  /** One change at a time: a node that is killed while it starts would never finish starting. */
  #inTurn<T>(change: () => Promise<T>): Promise<T> {
    const done = this.#lastChange.then(change);
    this.#lastChange = done.catch(() => {});
    return done;
  }
}

/** `Promise.all`, but a failure waits for the others, so that none is left half started. */
async function allStarted<const Starts extends readonly Promise<unknown>[]>(
  starts: Starts,
): Promise<{ -readonly [K in keyof Starts]: Awaited<Starts[K]> }> {
  await Promise.allSettled(starts);
  return Promise.all(starts);
}
