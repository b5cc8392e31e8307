import { masterAddresses } from '../../shared/config/addresses.ts';
import type { DaemonSetup } from '../../shared/config/daemon.ts';
import type { Address, Host } from '../../shared/host/host.ts';
import { ProxyUsers } from '../../shared/rpc/proxy-users.ts';
import { serveRpc } from '../../shared/rpc/server.ts';
import { daemonVerifier } from '../../shared/rpc/tokens.ts';
import { refreshQueues } from './admin/queues.ts';
import { prepareForNodes } from './admin/start.ts';
import { createResourceManager } from './resource-manager.ts';
import { adminService } from './rpc/admin-service.ts';
import { clientService } from './rpc/client-service.ts';
import { masterService } from './rpc/master-service.ts';
import { trackerService } from './rpc/tracker-service.ts';
import { type ResourceManagerSummary, summarize } from './summary.ts';

export type { ResourceManagerSummary };

export type RunningResourceManager = Readonly<{
  clientAddress: Address;
  schedulerAddress: Address;
  trackerAddress: Address;
  adminAddress: Address;
  refreshQueues(changes?: Readonly<Record<string, string>>): Promise<void>;
  summary(): ResourceManagerSummary;
}>;

export async function startResourceManager(host: Host, setup: DaemonSetup): Promise<RunningResourceManager> {
  const manager = createResourceManager(host, setup);
  const { settings, tokens } = manager.context;
  await prepareForNodes(manager, setup.config);
  const forUsers = { simple: true, proxyUsers: new ProxyUsers(setup.config) };
  const [client, scheduler, tracker, admin] = await Promise.all([
    serveRpc(host, {
      port: settings.clientAddress.port,
      services: [clientService(manager)],
      auth: forUsers,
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
    serveRpc(host, {
      port: setup.config.get(masterAddresses.resourceManagerAdmin).port,
      services: [adminService(manager, setup)],
      auth: forUsers,
    }),
  ]);
  return {
    clientAddress: client.address,
    schedulerAddress: scheduler.address,
    trackerAddress: tracker.address,
    adminAddress: admin.address,
    refreshQueues: (changes) => refreshQueues(manager.context, setup.rereadSettings, changes),
    summary: () => summarize(manager),
  };
}
