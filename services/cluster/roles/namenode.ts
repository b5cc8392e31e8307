import type { Configuration } from '../../../shared/config/configuration.ts';
import { formatAddress } from '../../../shared/host/address.ts';
import type { Address, Host } from '../../../shared/host/host.ts';
import { commandName } from '../../namenode/audit/audit-log.ts';
import { listBlocks, listFiles } from '../../namenode/browse.ts';
import { whyStillNeeded } from '../../namenode/exclusion.ts';
import { type AuditQuery, type RunningNameNode, startNameNode } from '../../namenode/index.ts';
import type { Values } from '../settings.ts';
import { at, type Started, type Starter } from './role.ts';

export type NameNodeControls = ReturnType<typeof controlsOf>;
export type StartedNameNode = Started<NameNodeControls, RunningNameNode>;

type WebServer = (host: Host, config: Configuration, nameNode: RunningNameNode) => Promise<Address>;

export function nameNodeStarter(serveWeb?: WebServer): Starter<StartedNameNode> {
  return async (host, setup) => {
    const daemon = await startNameNode(host, setup);
    const addresses = {
      'fs.defaultFS': `hdfs://${formatAddress(daemon.address)}`,
      ...at('nameNode', daemon.address),
      ...at('nameNodeForDataNodes', daemon.serviceAddress),
    };
    const httpAddress = await serveWeb?.(host, setup.config.with(addresses), daemon);
    const controls = controlsOf(daemon, { ...addresses, ...at('nameNodeHttp', httpAddress) });
    return { controls, daemon, reviewFaults: daemon.reviewSafeMode };
  };
}

function controlsOf(daemon: RunningNameNode, addresses: Values) {
  const { inspect, decommission, recommission } = daemon;
  return {
    addresses: async () => addresses,
    writable: () => daemon.writable,
    summary: async () => daemon.summary(),
    audit: async (query?: AuditQuery) => daemon.audit(query),
    operationCounts: async () =>
      [...daemon.operationCounts].map(([cmd, count]) => ({ command: commandName(cmd), count })),
    blocksOf: async (path: string) => daemon.blocksOf(path),
    listFiles: async (query: Parameters<typeof listFiles>[1]) => inspect((core) => listFiles(core, query)),
    listBlocks: async (query: Parameters<typeof listBlocks>[1]) => inspect((core) => listBlocks(core, query)),
    decommission,
    recommission,
    whyStillNeeded: async (dataNode: string) => inspect((core) => whyStillNeeded(core, dataNode)),
  };
}
