import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import type { Program } from '../../support/program.ts';
import { startJava } from './jvm.ts';
import { type Peer, PeerHome, type PeerOptions, type Settings } from './peer.ts';

const NAME_NODE = 'org.apache.hadoop.hdfs.server.namenode.NameNode';
const DATA_NODE = 'org.apache.hadoop.hdfs.server.datanode.DataNode';
const RESOURCE_MANAGER = 'org.apache.hadoop.yarn.server.resourcemanager.ResourceManager';
const NODE_MANAGER = 'org.apache.hadoop.yarn.server.nodemanager.NodeManager';

/** Others must know these before the master is up. */
const MASTER_ADDRESS_KEYS = [
  'dfs.namenode.rpc-address',
  'dfs.namenode.http-address',
  'yarn.resourcemanager.address',
  'yarn.resourcemanager.admin.address',
  'yarn.resourcemanager.scheduler.address',
  'yarn.resourcemanager.resource-tracker.address',
  'yarn.resourcemanager.webapp.address',
];

const DAEMON_SETTINGS: Settings = {
  'dfs.datanode.hostname': '127.0.0.1',
  'dfs.datanode.address': '127.0.0.1:0',
  'dfs.datanode.http.address': '127.0.0.1:0',
  'dfs.datanode.ipc.address': '127.0.0.1:0',
  'yarn.nodemanager.address': '127.0.0.1:0',
  'yarn.nodemanager.localizer.address': '127.0.0.1:0',
  'yarn.nodemanager.webapp.address': '127.0.0.1:0',
  // Workers start beside their masters. With Hadoop's defaults they would sleep up to 30 s between tries.
  'ipc.client.connect.retry.interval': '100',
  'ipc.client.connect.max.retries': '1200',
  'yarn.resourcemanager.connect.retry-interval.ms': '100',
};

export type Daemons = Peer &
  Readonly<{ restartResourceManager(whileDown: () => Promise<unknown>): Promise<void> }>;

/** Each daemon in a JVM of its own, as in production. Resolves once every worker has registered. */
export function startDaemons({ dataNodes = 0, nodeManagers = 0, set }: PeerOptions): Promise<Daemons> {
  return PeerHome.launch(async (home) => {
    const addresses = await freeAddresses(MASTER_ADDRESS_KEYS);
    const defaultFs = dataNodes > 0 ? `hdfs://${addresses['dfs.namenode.rpc-address']}` : 'file:///';
    await home.configure({ ...addresses, 'fs.defaultFS': defaultFs, ...set });
    if (dataNodes > 0) await formatNameNode(home);
    const startResourceManager = () =>
      startDaemon(home, RESOURCE_MANAGER, 'rm1', /Transitioned to active state/);
    let resourceManager = nodeManagers > 0 ? startResourceManager() : undefined;
    await Promise.all([
      dataNodes > 0 && startDaemon(home, NAME_NODE, 'nn1', /NameNode RPC up at/),
      resourceManager,
      ...names('dn', dataNodes).map((name) =>
        startDaemon(home, DATA_NODE, name, /Successfully sent block report/),
      ),
      ...names('nm', nodeManagers).map((name) =>
        startDaemon(home, NODE_MANAGER, name, /Registered with ResourceManager/),
      ),
    ]);
    return {
      async restartResourceManager(whileDown: () => Promise<unknown>) {
        await (await resourceManager)?.stop();
        await whileDown();
        resourceManager = startResourceManager();
        await resourceManager;
      },
    };
  });
}

async function formatNameNode(home: PeerHome): Promise<void> {
  const args = [...ownSettings(home, 'nn1'), '-format', '-nonInteractive'];
  await (await startJava(NAME_NODE, args, { confDir: home.confDir })).success();
}

async function startDaemon(
  home: PeerHome,
  mainClass: string,
  name: string,
  readyLine: RegExp,
): Promise<Program> {
  const daemon = await home.start(mainClass, ownSettings(home, name));
  await daemon.waitFor('stderr', readyLine);
  return daemon;
}

/** Settings that must not reach clients or other daemons through the shared `confDir`. */
function ownSettings(home: PeerHome, name: string): string[] {
  const dir = join(home.dir, name);
  const settings = {
    ...DAEMON_SETTINGS,
    'hadoop.tmp.dir': dir,
    'yarn.nodemanager.log-dirs': join(dir, 'logs'),
  };
  return Object.entries(settings).flatMap(([key, value]) => ['-D', `${key}=${value}`]);
}

function names(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${prefix}${index + 1}`);
}

async function freeAddresses(keys: readonly string[]): Promise<Settings> {
  // All are held at once, so that no port is handed out twice.
  const servers = keys.map(() => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const addresses = servers.map((server) => `127.0.0.1:${(server.address() as AddressInfo).port}`);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return Object.fromEntries(addresses.map((address, index) => [keys[index], address]));
}
