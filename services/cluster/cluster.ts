import { posix } from 'node:path';
import { masterAddresses } from '../../shared/config/addresses.ts';
import { Configuration, ConfigurationError } from '../../shared/config/configuration.ts';
import type { DaemonSetup, RereadSettings, WorkerSetup } from '../../shared/config/daemon.ts';
import { formatAddress } from '../../shared/host/address.ts';
import type { Address, Host } from '../../shared/host/host.ts';
import type { Revocable } from '../../shared/host/revocable.ts';
import { workerLabels } from '../../shared/yarn/labels.ts';
import { startDataNode } from '../datanode/index.ts';
import { type AuditEvent, type AuditQuery, type RunningNameNode, startNameNode } from '../namenode/index.ts';
import { type NodeServers, startNodeManager } from '../nodemanager/index.ts';
import { type RunningResourceManager, startResourceManager } from '../resourcemanager/index.ts';
import { corrupt, killContainer } from './faults/damage.ts';
import type { Fault } from './faults/fault.ts';
import { FaultInjector } from './faults/injector.ts';
import { InvalidFaultError } from './faults/invalid-fault.ts';
import { ClusterNode, type NodeStatus, type WorkerDaemon } from './node.ts';
import { replacing, type SettingsSource, type Values } from './settings.ts';
import { type NodePlan, planNodes, type Shape } from './topology.ts';

export type ClusterSetup = Shape &
  Pick<DaemonSetup, 'config' | 'secret' | 'superuser'> &
  Readonly<{
    /** Each daemon gets a folder in this one. */
    dataDir: string;
    /** Makes the Host for one life of a node. This alone decides whether the cluster is real or simulated. */
    boot(plan: NodePlan): Revocable;
    /** Without one, a refresh finds the settings as they were. */
    source?: SettingsSource;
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
  readonly faults: FaultInjector = new FaultInjector({
    nodes: () => this.#nodes(),
    stop: (nodes, { restart }) =>
      this.#inTurn(async () => {
        await Promise.all(nodes.map((node) => node.kill()));
        if (restart && !this.#stopping) await allStarted(nodes.map((node) => node.start()));
      }),
    killContainer: (id) => killContainer(this.#workers, id),
    corrupt: (fault) => corrupt(fault, this.nameNode.daemon, this.#workers, this.setup.dataDir),
  });
  readonly #workers: readonly ClusterNode<WorkerDaemon>[];
  readonly #stopRequested = Promise.withResolvers<void>();
  #config: Configuration;
  #lastChange: Promise<unknown> = Promise.resolve();
  #stopping = false;

  constructor(private readonly setup: ClusterSetup) {
    const { nameNode, resourceManager, workers } = planNodes(setup);
    checkLabelledWorkers(setup.config, workers);
    this.#config = setup.config;
    this.nameNode = this.#node(nameNode, (host, daemon) => startNameNodeWith(setup.web, host, daemon));
    this.resourceManager = this.#node(resourceManager, (host, daemon) =>
      startResourceManagerWith(setup.web, host, daemon),
    );
    this.#workers = workers.map((plan) => {
      const start = plan.role === 'datanode' ? startDataNodeWith : startNodeManagerWith;
      return this.#node<WorkerDaemon>(plan, (host, daemon) =>
        start(setup.web, host, { ...daemon, rack: plan.worker.rack }),
      );
    });
  }

  /** The settings, with the addresses at which the masters came to listen. */
  get config(): Configuration {
    return this.#config;
  }

  /** Resolves once every worker has joined, or on `stop`. If it fails, call `stop`. */
  start(): Promise<void> {
    return this.#inTurn(async () => {
      const [nameNode, resourceManager] = await allStarted([
        this.nameNode.start(),
        this.resourceManager.start(),
      ]);
      this.#config = this.#config.with(addressesOf(nameNode, resourceManager));
      await allStarted(this.#workers.map((worker) => worker.start()));
      const joined = Promise.all(this.#workers.map((worker) => worker.joined()));
      await Promise.race([joined, this.#stopRequested.promise]);
    });
  }

  /** Resolves once the fault has struck, or awaits its trigger. The rest of the cluster finds out in its own time. */
  async fault(fault: Fault): Promise<void> {
    if (this.#stopping) throw new InvalidFaultError('The cluster has been stopped');
    await this.faults.inject(fault);
  }

  /** The latest operations on HDFS, oldest first. */
  audit(query?: AuditQuery): AuditEvent[] {
    const { daemon } = this.nameNode;
    if (!daemon) throw new Error('The NameNode is down, and its audit log with it');
    return daemon.audit(query);
  }

  /** As `yarn rmadmin -refreshQueues`, with `changes` on top of what it reads. Returns the settings without effect. */
  async refreshQueues(changes?: Values): Promise<string[]> {
    const { daemon } = this.resourceManager;
    if (!daemon) throw new Error('The ResourceManager is down');
    return daemon.refreshQueues(changes);
  }

  nodeStatuses(): NodeStatus[] {
    return this.#nodes().map((node) => node.status());
  }

  stop(): Promise<void> {
    this.#stopping = true;
    this.#stopRequested.resolve();
    return this.#inTurn(async () => void (await Promise.all(this.#nodes().map((node) => node.kill()))));
  }

  #nodes(): ClusterNode<unknown>[] {
    return [this.nameNode, this.resourceManager, ...this.#workers];
  }

  #node<Daemon>(
    plan: NodePlan,
    start: (host: Host, setup: DaemonSetup) => Promise<Daemon>,
  ): ClusterNode<Daemon> {
    const { boot, secret, superuser, dataDir } = this.setup;
    const setup = { name: plan.name, secret, superuser, dataDir: posix.join(dataDir, plan.name) };
    return new ClusterNode(plan, boot, (host) =>
      start(this.faults.around(plan, host), {
        ...setup,
        config: this.#config,
        currentSettings: () => this.#config,
        rereadSettings: this.#reread.bind(this),
      }),
    );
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

  /** One change at a time: a node that is killed while it starts would never finish starting. */
  #inTurn(change: () => Promise<void>): Promise<void> {
    const done = this.#lastChange.then(change);
    this.#lastChange = done.catch(() => {});
    return done;
  }
}

function checkLabelledWorkers(config: Configuration, workers: readonly NodePlan[]): void {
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
  setup: DaemonSetup,
): Promise<NameNode> {
  const nameNode = await startNameNode(host, setup);
  const config = setup.config.with(nameNodeAddresses(nameNode));
  return Object.assign(nameNode, { httpAddress: await web?.nameNode(host, config, nameNode) });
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
