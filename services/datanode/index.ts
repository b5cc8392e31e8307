import { masterAddresses } from '../../shared/config/addresses.ts';
import type { WorkerSetup } from '../../shared/config/daemon.ts';
import { BlockTokens } from '../../shared/hdfs/block-token.ts';
import type { Host } from '../../shared/host/host.ts';
import { daemonToken } from '../../shared/rpc/tokens.ts';
import { startChores } from './chores/index.ts';
import type { DataNode } from './context.ts';
import { serveIpc } from './ipc.ts';
import { NameNodeLink } from './namenode/link.ts';
import { Reporter } from './namenode/reporter.ts';
import { dataNodeSettings, readVolumeSettings } from './settings.ts';
import { Identity } from './storage/identity.ts';
import { ReplicaStore } from './storage/replica-store.ts';
import { volumesIn } from './storage/volumes.ts';
import { Throttle } from './throttle.ts';
import { serveTransfers } from './transfer/server.ts';

export type RunningDataNode = Readonly<{
  /** Resolves once the NameNode has taken the first full report. Rejects if it belongs to another cluster. */
  registered: Promise<void>;
}>;

export type DataNodeSetup = WorkerSetup &
  Readonly<{
    /** Where WebHDFS is served beside it, if it is. */
    httpPort?: number;
  }>;

export async function startDataNode(host: Host, setup: DataNodeSetup): Promise<RunningDataNode> {
  const { name, config, dataDir, secret, rack } = setup;
  const settings = config.read(dataNodeSettings);
  const address = config.get(masterAddresses.nameNodeForDataNodes);

  const identity = await Identity.load(host, dataDir);
  const volumes = await volumesIn(host.disk, dataDir, identity.uuid, readVolumeSettings(config, name));
  const store = await ReplicaStore.load(volumes);
  const reporter = new Reporter(host.clock, store);
  const tokens = new BlockTokens(secret, host.clock);
  const node: DataNode = {
    name,
    host,
    settings,
    identity,
    store,
    reporter,
    tokens,
    connections: new Set(),
    moveThrottle: new Throttle(host.clock, settings.balancerBytesPerSecond),
  };
  startChores(node);

  const [transfers, ipc] = await Promise.all([serveTransfers(node), serveIpc(node)]);
  const id = {
    ipAddr: host.network.ip,
    hostName: host.network.hostname,
    datanodeUuid: identity.uuid,
    xferPort: transfers.address.port,
    infoPort: setup.httpPort ?? 0,
    ipcPort: ipc.address.port,
  };
  const link = new NameNodeLink(node, { address, token: daemonToken(secret, name), id, rack });
  return { registered: link.start() };
}
