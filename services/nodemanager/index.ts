import { masterAddresses } from '../../shared/config/addresses.ts';
import type { WorkerSetup } from '../../shared/config/daemon.ts';
import type { Host } from '../../shared/host/host.ts';
import type { ContainerStatus, NodeId } from '../../shared/protocol/yarn/records.ts';
import { serveRpc } from '../../shared/rpc/server.ts';
import { daemonToken } from '../../shared/rpc/tokens.ts';
import { mayReject } from '../../shared/util/promises.ts';
import { YarnTokens } from '../../shared/yarn/tokens.ts';
import { Commands } from './commands.ts';
import { ContainerManager } from './container-manager.ts';
import { containerService } from './container-service.ts';
import { Folders } from './folders.ts';
import type { NodeContext } from './node-context.ts';
import { ResourceManagerLink } from './resource-manager-link.ts';
import { nodeManagerSettings } from './settings.ts';
import { type ShuffleServer, ShuffleService } from './shuffle/shuffle-service.ts';

export type NodeManager = Readonly<{
  /** Resolves when the ResourceManager first knows of this node. */
  registered: Promise<void>;
}>;

export async function startNodeManager(
  host: Host,
  setup: WorkerSetup,
  shuffleServer?: ShuffleServer,
): Promise<NodeManager> {
  const { name, config, dataDir, secret, rack } = setup;
  const settings = config.read(nodeManagerSettings);
  const folders = new Folders(host, dataDir, settings.retainLogsMs);
  await folders.clearLastRun();

  let nodeId: NodeId = { host: host.network.hostname, port: settings.port };
  const node: NodeContext = { host, config, settings, id: () => nodeId };
  const tokens = new YarnTokens(secret);
  const link = new ResourceManagerLink(
    host,
    config.get(masterAddresses.resourceTracker),
    daemonToken(secret, name),
  );
  const report = (status: ContainerStatus): void => link.report(status);
  const shuffle = new ShuffleService(host, settings.shufflePort, shuffleServer);
  const containers = new ContainerManager(node, folders, shuffle, report);
  const commands = new Commands(host.log, containers, tokens, report);

  const listener = await serveRpc(host, {
    port: settings.port,
    services: [containerService(containers, shuffle, tokens, () => link.epoch())],
    auth: { tokens: tokens.nmVerifier(node.id) },
  });
  nodeId = { ...nodeId, port: listener.address.port };

  const capability = { memoryMb: settings.memoryMb, vcores: settings.vcores };
  link
    .run({
      describe: () => ({ nodeId, rack, capability, ...containers.inventory() }),
      obey: (command, epoch) => commands.obey(command, epoch),
    })
    .catch((err) => host.log.error({ err }, 'the link to the ResourceManager broke'));
  return { registered: mayReject(link.epoch().then(() => {})) };
}
