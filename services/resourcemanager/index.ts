import type { DaemonSetup } from '../../shared/config/daemon.ts';
import type { Address, Host } from '../../shared/host/host.ts';
import { ProxyUsers } from '../../shared/rpc/proxy-users.ts';
import { serveRpc } from '../../shared/rpc/server.ts';
import { daemonVerifier } from '../../shared/rpc/tokens.ts';
import { createResourceManager } from './resource-manager.ts';
import { clientService } from './rpc/client-service.ts';
import { masterService } from './rpc/master-service.ts';
import { trackerService } from './rpc/tracker-service.ts';
import { type ResourceManagerSummary, summarize } from './summary.ts';

export type { ResourceManagerSummary };

export type RunningResourceManager = Readonly<{
  clientAddress: Address;
  schedulerAddress: Address;
  trackerAddress: Address;
  summary(): ResourceManagerSummary;
}>;

export async function startResourceManager(host: Host, setup: DaemonSetup): Promise<RunningResourceManager> {
  const manager = createResourceManager(host, setup);
  const { settings, tokens } = manager.context;
  const [client, scheduler, tracker] = await Promise.all([
    serveRpc(host, {
      port: settings.clientAddress.port,
      services: [clientService(manager)],
      auth: { simple: true, proxyUsers: new ProxyUsers(setup.config) },
    }),
    serveRpc(host, {
      port: settings.schedulerAddress.port,
      services: [masterService(manager)],
      auth: { tokens: tokens.amRmVerifier() },
    }),
    serveRpc(host, {
      port: settings.trackerAddress.port,
      services: [trackerService(manager)],
      auth: { tokens: daemonVerifier(setup.secret) },
    }),
  ]);
  return {
    clientAddress: client.address,
    schedulerAddress: scheduler.address,
    trackerAddress: tracker.address,
    summary: () => summarize(manager),
  };
}
