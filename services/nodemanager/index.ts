import { masterAddresses } from '../../shared/config/addresses.ts';
import type { WorkerSetup } from '../../shared/config/daemon.ts';
import type { Host, Listener } from '../../shared/host/host.ts';
import type { ContainerId, ContainerStatus, NodeId } from '../../shared/protocol/yarn/records.ts';
import { serveRpc } from '../../shared/rpc/server.ts';
import { daemonToken } from '../../shared/rpc/tokens.ts';
import { mayReject } from '../../shared/util/promises.ts';
import { ApplicationAccess } from '../../shared/yarn/access.ts';
import { YarnTokens } from '../../shared/yarn/tokens.ts';
import { Commands } from './commands.ts';
import { ContainerManager } from './container-manager.ts';
import { containerService } from './container-service.ts';
import { Folders } from './folders.ts';
import { LogAggregator } from './logs/aggregator.ts';
import { LocalLogs } from './logs/local-logs.ts';
import type { NodeContext } from './node-context.ts';
import { ResourceManagerLink } from './resource-manager-link.ts';
import { nodeManagerSettings } from './settings.ts';
import { type ShuffleServer, ShuffleService } from './shuffle/shuffle-service.ts';

export type NodeManager = Readonly<{
  /** Resolves when the ResourceManager first knows of this node. */
  registered: Promise<void>;
  /** As `kill -9` of its processes. Returns whether it ran here. */
  killContainer(id: ContainerId): boolean;
}>;

/** A simulated node has none. */
export type NodeServers = Readonly<{
  shuffle: ShuffleServer;
  containerLogs(host: Host, port: number, logs: LocalLogs): Promise<Listener>;
}>;

export async function startNodeManager(
  host: Host,
  setup: WorkerSetup,
  servers?: NodeServers,
): Promise<NodeManager> {
  const { name, config, dataDir, secret, rack } = setup;
  const settings = config.read(nodeManagerSettings);
  let nodeId: NodeId = { host: host.network.hostname, port: settings.port };
  let httpPort = 0;
  const node: NodeContext = { host, config, settings, id: () => nodeId, httpPort: () => httpPort };

  const aggregator = new LogAggregator(node, setup.superuser);
  const folders = new Folders(host, dataDir, settings.retainLogsMs);
  const unfinished = aggregator.isEnabled ? await folders.unfinished() : [];
  await folders.clearLastRun(unfinished);

  const tokens = new YarnTokens(secret);
  const link = new ResourceManagerLink(
    host,
    config.get(masterAddresses.resourceTracker),
    daemonToken(secret, name),
  );
  const report = (status: ContainerStatus): void => link.report(status);
  const shuffle = new ShuffleService(host, settings.shufflePort, servers?.shuffle);
  const containers = new ContainerManager(node, folders, shuffle, aggregator, link);
  containers.adopt(unfinished);
  const commands = new Commands(host.log, containers, tokens, report);

  const listener = await serveRpc(host, {
    port: settings.port,
    services: [containerService(containers, shuffle, tokens, () => link.epoch())],
    auth: { tokens: tokens.nmVerifier(node.id) },
  });
  nodeId = { ...nodeId, port: listener.address.port };
  const logs = new LocalLogs(node, folders, containers, new ApplicationAccess(settings, setup.superuser));
  httpPort = (await servers?.containerLogs(host, settings.httpPort, logs))?.address.port ?? 0;

  const capability = { memoryMb: settings.memoryMb, vcores: settings.vcores };
  link
    .run({
      describe: () => ({ nodeId, httpPort, rack, capability, ...containers.inventory() }),
      utilization: () => containers.monitor.utilization(),
      obey: (command, epoch) => commands.obey(command, epoch),
    })
    .catch((err) => host.log.error({ err }, 'the link to the ResourceManager broke'));
  return {
    registered: mayReject(link.epoch().then(() => {})),
    killContainer(id) {
      const container = containers.find(id);
      container?.signal('FORCEFUL_SHUTDOWN');
      return container?.hasEnded === false;
    },
  };
}
