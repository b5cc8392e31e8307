import { userInfo } from 'node:os';
import { masterAddresses } from '../../../shared/config/addresses.ts';
import { setting } from '../../../shared/config/configuration.ts';
import { integer, within } from '../../../shared/config/values.ts';
import { Hdfs } from '../../../shared/hdfs/edge/hdfs.ts';
import { formatAddress } from '../../../shared/host/address.ts';
import type { Host } from '../../../shared/host/host.ts';
import { withTimeout } from '../../../shared/host/time.ts';
import { Teardown } from '../../../shared/util/teardown.ts';
import type { AuditEvent, AuditQuery } from '../../namenode/index.ts';
import { Cluster } from '../cluster.ts';
import { makeHomeFolders } from '../home-folders.ts';
import { serveAdminApi } from './admin/front.ts';
import { writeConfDir } from './conf-dir.ts';
import { type FaultControls, faultControls } from './fault-controls.ts';
import { ClusterFolder } from './folder.ts';
import { checkRoomFor, type Layout, launcherFor } from './layout.ts';
import { loadInto } from './load.ts';
import { type NodeControls, nodeControls } from './node-controls.ts';
import { asText, type ClusterOptions, readWishes, type Wishes } from './options.ts';
import { resetter } from './reset.ts';
import { SettingsFiles } from './settings-files.ts';
import { configurationOf, ignoredKeysWarning, listed, machineFor } from './setup.ts';
import { type ClusterSpec, type Mode, nextSpec } from './spec.ts';
import { type ClusterStatus, type Endpoints, environmentOf } from './status.ts';

export interface RunningCluster extends Endpoints, FaultControls, NodeControls {
  /** HDFS, as the cluster's superuser. */
  readonly fs: Hdfs;
  /** The variables that `minidoop env` prints, for a child process. */
  readonly env: Readonly<Record<string, string>>;
  /** What the user should know of this start, such as settings that have no effect. */
  readonly warnings: readonly string[];
  /** Resolves once the cluster has stopped, whoever stopped it. */
  readonly stopped: Promise<void>;
  status(): ClusterStatus;
  /** The latest operations on HDFS, oldest first. */
  audit(query?: AuditQuery): Promise<AuditEvent[]>;
  /**
   * As `yarn rmadmin -refreshQueues`. `changes` win over the files from then on, and '' brings back a default.
   * Returns the settings that have no effect.
   */
  refreshQueues(changes?: ClusterOptions['set']): Promise<string[]>;
  /** Empties a throw-away cluster: no files, applications or faults, and its first nodes and queues. Addresses stay. */
  reset(): Promise<void>;
  stop(): Promise<void>;
}

export type Interruptible = Readonly<{
  /** Gives up a start that is still under way. */
  signal?: AbortSignal;
}>;

const adminPort = setting('minidoop.admin.port', within(integer, 0, 65_535), '9800');

/** With all DataNodes present, safe mode outlasts this only if blocks are lost. */
const SAFE_MODE_WAIT_MS = 5000;
/** Long enough for `fs` to ride out a restart of the NameNode. */
const CLIENT_RETRY_MS = 10_000;

/** Makes this process the cluster's supervisor. Resolves once a file can be written and an application submitted. */
export async function startClusterIn(
  dir: string,
  options: ClusterOptions & Mode & Layout & Interruptible,
): Promise<RunningCluster> {
  const wishes = await readWishes(options);
  const teardown = new Teardown();
  try {
    const folder = await ClusterFolder.acquire(dir);
    teardown.add(() => folder.release());
    const stored = await folder.readSpec();
    const spec = nextSpec(stored, wishes, options);
    checkRoomFor(spec, options);

    // A first start that fails leaves nothing behind; a later one leaves the old settings in force.
    let disposable = !stored;
    teardown.add(() => disposable && folder.empty());
    if (!stored) await folder.writeSpec(spec);
    const running = await launch(folder, spec, teardown, { ...options, load: wishes.load });
    if (stored) await folder.writeSpec(spec);
    disposable = spec.ephemeral;

    return { ...running, warnings: [...ignoredKeysWarning(wishes), ...running.warnings] };
  } catch (error) {
    await teardown.run();
    throw error;
  }
}

async function launch(
  folder: ClusterFolder,
  spec: ClusterSpec,
  teardown: Teardown,
  { load, signal, processes }: Pick<Wishes, 'load'> & Layout & Interruptible,
): Promise<RunningCluster> {
  const config = configurationOf(folder, spec, spec.randomPorts ? freePorts() : {});
  const machine = machineFor(folder, spec, config);
  teardown.add(() => machine.shutDown());
  const { host, revoke } = machine.boot({ name: 'cluster' });
  teardown.add(revoke);

  const superuser = userInfo().username;
  const settings = new SettingsFiles(folder, spec);
  const cluster = new Cluster({
    nodes: spec.nodes,
    racks: spec.racks,
    removed: spec.removed,
    placed: spec.placed,
    config,
    superuser,
    secret: Buffer.from(spec.secret, 'hex'),
    dataDir: folder.dataDir,
    source: settings,
    keepShape(shape) {
      checkRoomFor(shape, { processes });
      return settings.keepShape(shape);
    },
    launch: await launcherFor({ processes }, machine, host.log),
  });
  teardown.add(() => cluster.stop());
  await startUnlessAborted(cluster, { signal });

  const fs = new Hdfs(host, { config: cluster.config, user: superuser, retryForMs: CLIENT_RETRY_MS });
  teardown.add(() => fs.close());
  const writable = await becomesWritable(cluster, host);
  if (writable) await makeHomeFolders(fs);
  const loadWarnings = await loadInto(fs, load, signal);

  const { pid } = process;
  const stop = (): Promise<void> => teardown.run();
  const reset = resetter({ cluster, folder, settings, fs, isThrowAway: spec.ephemeral });
  const status = (): ClusterStatus => {
    const nodes = cluster.nodeStatuses();
    return { pid, ...endpoints, nodes: processes ? nodes : nodes.map((node) => ({ ...node, pid })) };
  };
  const served = { cluster, clock: host.clock, status, reset, stop };
  const address = await serveAdminApi(host, config.get(adminPort), served);
  const admin = `http://${formatAddress(address)}`;
  const webhdfs = `http://${formatAddress(cluster.config.get(masterAddresses.nameNodeHttp))}`;
  const yarn = `http://${formatAddress(cluster.config.get(masterAddresses.resourceManagerHttp))}`;
  const endpoints: Endpoints = {
    hdfs: fs.url,
    webhdfs,
    yarn,
    admin,
    confDir: folder.confDir,
    dir: folder.path,
  };

  const clientSettings = cluster.config.toRecord();
  await writeConfDir(folder.confDir, clientSettings);
  await folder.announce({ admin, clientSettings });

  const unread = config.unreadKeys().filter((key) => key in spec.set);
  const warnings = [
    ...listed('Passed on to clients, but without effect on the cluster', unread),
    ...listed('Not honoured', config.unhonoured()),
    ...(writable ? [] : ['HDFS is in safe mode and refuses writes: some blocks are on no DataNode.']),
    ...loadWarnings,
  ];
  return {
    ...endpoints,
    fs,
    env: environmentOf(endpoints),
    warnings,
    stopped: teardown.done,
    status,
    audit: (query) => cluster.audit(query),
    ...faultControls(cluster),
    ...nodeControls(cluster),
    refreshQueues: (changes) => cluster.refreshQueues(asText(changes)),
    reset,
    stop,
  };
}

async function startUnlessAborted(cluster: Cluster, { signal }: Interruptible): Promise<void> {
  signal?.throwIfAborted();
  const stop = (): void => void cluster.stop();
  signal?.addEventListener('abort', stop);
  await cluster.start().finally(() => signal?.removeEventListener('abort', stop));
  signal?.throwIfAborted();
}

function freePorts(): Record<string, string> {
  const addresses = Object.values(masterAddresses).map(({ key }) => [key, '127.0.0.1:0']);
  return { ...Object.fromEntries(addresses), [adminPort.key]: '0' };
}

function becomesWritable({ nameNode }: Cluster, { clock }: Host): Promise<boolean> {
  return withTimeout(clock, SAFE_MODE_WAIT_MS, 'in safe mode', nameNode.running().writable()).then(
    () => true,
    () => false,
  );
}
