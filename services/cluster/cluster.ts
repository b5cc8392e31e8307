import { posix } from 'node:path';
import { masterAddresses } from '../../shared/config/addresses.ts';
import { Configuration, ConfigurationError } from '../../shared/config/configuration.ts';
import type { DaemonSetup, RereadSettings, WorkerSetup } from '../../shared/config/daemon.ts';
import { formatAddress } from '../../shared/host/address.ts';
import type { Address, Host } from '../../shared/host/host.ts';
import type { Revocable } from '../../shared/host/revocable.ts';
import { workerLabels } from '../../shared/yarn/labels.ts';
import { startDataNode } from '../datanode/index.ts';
import {
  type AuditEvent,
  type AuditQuery,
  type NameNodeSetup,
  type RunningNameNode,
  startNameNode,
} from '../namenode/index.ts';
import { type NodeServers, startNodeManager } from '../nodemanager/index.ts';
import { type RunningResourceManager, startResourceManager } from '../resourcemanager/index.ts';
import { ClusterEvents } from './events.ts';
import { corrupt, killContainer } from './faults/damage.ts';
import type { Fault } from './faults/fault.ts';
import { FaultInjector } from './faults/injector.ts';
import { InvalidFaultError } from './faults/invalid-fault.ts';
import { selectTargets } from './faults/targets.ts';
import { ClusterNode, type NodeStatus, type WorkerDaemon } from './node.ts';
import { Refusal } from './refusal.ts';
import { replacing, type SettingsSource, type Values } from './settings.ts';
import {
  grown,
  type NodePlan,
  planNodes,
  type Shape,
  shrunk,
  type Worker,
  type WorkerPlan,
} from './topology.ts';

export type ClusterSetup = Shape &
  Pick<DaemonSetup, 'config' | 'secret' | 'superuser'> &
  Readonly<{
    /** Each daemon gets a folder in this one. */
    dataDir: string;
    /** Makes the Host for one life of a node. This alone decides whether the cluster is real or simulated. */
    boot(plan: NodePlan): Revocable;
    /** Without one, a refresh finds the settings as they were. */
    source?: SettingsSource;
    /** Stores the shape for the next start, when a worker comes or goes. */
    keepShape?(shape: Shape): Promise<void>;
    /** A simulated cluster has none. */
    web?: WebServers;
  }>;

/** Each serves HTTP on its daemon's Host, and so dies with it. */
export type WebServers = Readonly<{
  nameNode(host: Host, config: Configuration, nameNode: RunningNameNode): Promise<Address>;
  resourceManager(
    host: Host,
    config: Configuration,
    resourceManager: RunningResourceManager,
  ): Promise<Address>;
  dataNode(host: Host, config: Configuration): Promise<Address>;
  nodeManager: NodeServers;
}>;

type NameNode = RunningNameNode & Readonly<{ httpAddress?: Address }>;
type ResourceManager = RunningResourceManager & Readonly<{ httpAddress?: Address }>;

/** The daemons of one cluster, wired to each other. */
export class Cluster {
  readonly nameNode: ClusterNode<NameNode>;
  readonly resourceManager: ClusterNode<ResourceManager>;
  readonly events = new ClusterEvents();
  readonly faults: FaultInjector = new FaultInjector({
    nodes: () => this.#nodes(),
    stop: (nodes, { restart }) =>
      this.#inTurn(async () => {
        await Promise.all(nodes.map((node) => node.kill()));
        if (!restart || this.#stopping) return;
        // A fault that waited for its trigger may name a node that has been removed since.
        const members = new Set(this.#nodes());
        await allStarted(nodes.filter((node) => members.has(node)).map((node) => node.start()));
      }),
    reviewSafeMode: () => this.nameNode.daemon?.reviewSafeMode(),
    killContainer: (id) => killContainer(this.#workers, id),
    corrupt: (fault) => corrupt(fault, this.nameNode.daemon, this.#workers, this.setup.dataDir),
  });
  readonly #firstWorkers: readonly ClusterNode<WorkerDaemon>[];
  readonly #stopRequested = Promise.withResolvers<void>();
  #workers: readonly ClusterNode<WorkerDaemon>[];
  #shape: Shape;
  #config: Configuration;
  #addresses: Values = {};
  #lastChange: Promise<unknown> = Promise.resolve();
  #stopping = false;

  constructor(private readonly setup: ClusterSetup) {
    const { nameNode, resourceManager, workers } = planNodes(setup);
    checkLabelledWorkers(setup);
    this.#shape = setup;
    this.#config = setup.config;
    this.nameNode = this.#node(nameNode, (host, daemon) =>
      startNameNodeWith(setup.web, host, {
        ...daemon,
        onAudit: (describe) => this.events.publish('audit', describe),
        prolongsSafeMode: () => this.faults.holdsSafeMode,
      }),
    );
    this.resourceManager = this.#node(resourceManager, (host, daemon) =>
      startResourceManagerWith(setup.web, host, daemon),
    );
    this.#firstWorkers = workers.map((plan) => this.#workerNode(plan));
    this.#workers = this.#firstWorkers;
  }

  /** The settings, with the addresses at which the masters came to listen. */
  get config(): Configuration {
    return this.#config;
  }

  /** Resolves once every worker has joined, or on `stop`. If it fails, call `stop`. */
  start(): Promise<void> {
    return this.#inTurn(() => this.#startAll());
  }

  /** Starts again with the first workers and settings, and no faults. `erase` runs while all nodes are down. */
  reset(erase: () => Promise<void>): Promise<void> {
    // At once, since a fault may be holding up the change that has the turn.
    this.faults.clear();
    return this.#whileRunning(async () => {
      await this.#killAll();
      this.faults.reset();
      this.#shape = this.setup;
      this.#workers = this.#firstWorkers;
      this.#config = this.setup.config.with(this.#addresses);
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
      const added = plans.map((plan) => this.#workerNode(plan));
      // A number that this machine can't give a name must not be stored, or the folder would never start again.
      for (const plan of plans) await this.setup.boot(plan).revoke();
      // Before it can hold a block, so that no crash leaves data on a node that the folder has not heard of.
      await this.#reshape(shape, [...this.#workers, ...added]);
      await this.#startWorkers(added);
      return added.map((node) => node.status());
    });
  }

  /** Stops a worker for good, unless `check` throws when its turn has come. Its folders stay as they are. */
  removeWorker(name: string, check: (worker: Worker) => void): Promise<void> {
    return this.#whileRunning(async () => {
      const worker = this.workerOf(name);
      const daemons = this.#workers.filter(({ plan }) => plan.worker === worker);
      const shape = shrunk(this.#shape, worker);
      check(worker);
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
    this.events.publish('fault', () => fault);
  }

  /** The latest operations on HDFS, oldest first. */
  audit(query?: AuditQuery): AuditEvent[] {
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
    this.#addresses = addressesOf(nameNode, resourceManager);
    this.#config = this.#config.with(this.#addresses);
    await this.#startWorkers(this.#workers);
  }

  async #startWorkers(workers: readonly ClusterNode<WorkerDaemon>[]): Promise<void> {
    await allStarted(workers.map((worker) => worker.start()));
    const joined = Promise.all(workers.map((worker) => worker.joined()));
    await Promise.race([joined, this.#stopRequested.promise]);
  }

  async #killAll(): Promise<void> {
    await Promise.all(this.#nodes().map((node) => node.kill()));
  }

  async #reshape(shape: Shape, workers: readonly ClusterNode<WorkerDaemon>[]): Promise<void> {
    await this.setup.keepShape?.(shape);
    this.#shape = shape;
    // A stable sort, which keeps each role in the order of its numbers.
    this.#workers = workers.toSorted((a, b) => a.plan.role.localeCompare(b.plan.role));
  }

  #nodes(): ClusterNode<unknown>[] {
    return [this.nameNode, this.resourceManager, ...this.#workers];
  }

  #workerNode(plan: WorkerPlan): ClusterNode<WorkerDaemon> {
    const start = plan.role === 'datanode' ? startDataNodeWith : startNodeManagerWith;
    return this.#node<WorkerDaemon>(plan, (host, daemon) =>
      start(this.setup.web, host, { ...daemon, rack: plan.worker.rack }),
    );
  }

  #node<Daemon>(
    plan: NodePlan,
    start: (host: Host, setup: DaemonSetup) => Promise<Daemon>,
  ): ClusterNode<Daemon> {
    const { boot, secret, superuser, dataDir } = this.setup;
    const setup = { name: plan.name, secret, superuser, dataDir: posix.join(dataDir, plan.name) };
    const startDaemon = (host: Host): Promise<Daemon> =>
      start(this.faults.around(plan, { ...host, log: this.events.tap(plan.name, host.log) }), {
        ...setup,
        config: this.#config,
        currentSettings: () => this.#config,
        rereadSettings: this.#reread.bind(this),
      });
    return new ClusterNode(plan, boot, startDaemon, (status) => this.events.publish('node', () => status));
  }

  async #reread(keys: RegExp, changes: Values = {}): ReturnType<RereadSettings> {
    const { source } = this.setup;
    const stranger = Object.keys(changes).find((key) => !keys.test(key));
    if (stranger !== undefined) throw new ConfigurationError(`${stranger} can be changed only by a restart`);
    const fresh = (await source?.read(changes)) ?? { ...this.#config.toRecord(), ...changes };
    const refreshed = (): Configuration => new Configuration(replacing(this.#config.toRecord(), keys, fresh));
    return {
      config: refreshed(),
      keep: async () => {
        this.#config = refreshed();
        await source?.keep(keys, this.#config.toRecord(), changes);
      },
    };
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

/** A worker that has been removed may keep its label in the settings. */
function checkLabelledWorkers({ config, nodes, racks, removed = [] }: ClusterSetup): void {
  const { workers } = planNodes({ nodes: nodes + removed.length, racks });
  const names = new Set(workers.filter(({ role }) => role === 'nodemanager').map(({ name }) => name));
  const stranger = config.get(workerLabels).find(({ node }) => !names.has(node));
  if (stranger === undefined) return;
  throw new ConfigurationError(
    `${stranger.node} is given a label, but the NodeManagers are nm1 to nm${names.size}`,
  );
}

async function startNameNodeWith(
  web: WebServers | undefined,
  host: Host,
  setup: NameNodeSetup,
): Promise<NameNode> {
  const nameNode = await startNameNode(host, setup);
  const config = setup.config.with(nameNodeAddresses(nameNode));
  const httpAddress = await web?.nameNode(host, config, nameNode);
  // Faults that came or went during the start could not reach it.
  nameNode.reviewSafeMode();
  return Object.assign(nameNode, { httpAddress });
}

async function startResourceManagerWith(
  web: WebServers | undefined,
  host: Host,
  setup: DaemonSetup,
): Promise<ResourceManager> {
  const resourceManager = await startResourceManager(host, setup);
  return { ...resourceManager, httpAddress: await web?.resourceManager(host, setup.config, resourceManager) };
}

async function startDataNodeWith(
  web: WebServers | undefined,
  host: Host,
  setup: WorkerSetup,
): Promise<WorkerDaemon> {
  const httpAddress = await web?.dataNode(host, setup.config);
  return startDataNode(host, { ...setup, httpPort: httpAddress?.port });
}

function startNodeManagerWith(
  web: WebServers | undefined,
  host: Host,
  setup: WorkerSetup,
): Promise<WorkerDaemon> {
  return startNodeManager(host, setup, web?.nodeManager);
}

/** `Promise.all`, but a failure waits for the others, so that none is left half started. */
async function allStarted<const Starts extends readonly Promise<unknown>[]>(
  starts: Starts,
): Promise<{ -readonly [K in keyof Starts]: Awaited<Starts[K]> }> {
  await Promise.allSettled(starts);
  return Promise.all(starts);
}

/** Recorded as settings, so that workers find the masters and a restarted master keeps its ports. */
function addressesOf(nameNode: NameNode, resourceManager: ResourceManager): Record<string, string> {
  return {
    ...nameNodeAddresses(nameNode),
    ...at('resourceManager', resourceManager.clientAddress),
    ...at('scheduler', resourceManager.schedulerAddress),
    ...at('resourceManagerAdmin', resourceManager.adminAddress),
    ...at('resourceTracker', resourceManager.trackerAddress),
    ...(resourceManager.httpAddress && at('resourceManagerHttp', resourceManager.httpAddress)),
  };
}

function nameNodeAddresses({ address, serviceAddress, httpAddress }: NameNode): Record<string, string> {
  return {
    'fs.defaultFS': `hdfs://${formatAddress(address)}`,
    ...at('nameNode', address),
    ...at('nameNodeForDataNodes', serviceAddress),
    ...(httpAddress && at('nameNodeHttp', httpAddress)),
  };
}

function at(name: keyof typeof masterAddresses, address: Address): Record<string, string> {
  return { [masterAddresses[name].key]: formatAddress(address) };
}
