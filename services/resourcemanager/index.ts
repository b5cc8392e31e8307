import { posix } from 'node:path';
import { masterAddresses } from '../../shared/config/addresses.ts';
import type { DaemonSetup } from '../../shared/config/daemon.ts';
import type { Address, Host } from '../../shared/host/host.ts';
import type { Journal } from '../../shared/journal/journal.ts';
import { openLocalJournal } from '../../shared/journal/local-journal.ts';
import { Outbox } from '../../shared/journal/outbox.ts';
import { hostUntilFailure, supervise } from '../../shared/journal/supervisor.ts';
import type { AuthPolicy } from '../../shared/rpc/authenticator.ts';
import { ProxyUsers } from '../../shared/rpc/proxy-users.ts';
import { serveRpc } from '../../shared/rpc/server.ts';
import type { Service } from '../../shared/rpc/service.ts';
import { daemonVerifier } from '../../shared/rpc/tokens.ts';
import { refreshQueues, validateQueues } from './admin/queues.ts';
import { prepareForNodes } from './admin/start.ts';
import { createResourceManager, type ResourceManager } from './resource-manager.ts';
import { adminServices } from './rpc/admin-service.ts';
import { clientService } from './rpc/client-service.ts';
import { masterService } from './rpc/master-service.ts';
import { stageService } from './rpc/stage-service.ts';
import { trackerService } from './rpc/tracker-service.ts';
import { type Edit, State, stateMachine } from './state.ts';
import { type ResourceManagerSummary, summarize } from './summary.ts';

export type { ResourceManagerSummary };

type Addresses = Readonly<{
  clientAddress: Address;
  schedulerAddress: Address;
  trackerAddress: Address;
  adminAddress: Address;
}>;

export type RunningResourceManager = Addresses &
  Readonly<{
    refreshQueues(changes?: Readonly<Record<string, string>>): Promise<string[]>;
    validateQueues(changes?: Readonly<Record<string, string>>): Promise<string[]>;
    summary(): ResourceManagerSummary;
    /** For its web server. The answer is held until what it rests on is durable. */
    consult<T>(answer: (manager: ResourceManager) => T | Promise<T>): T | Promise<T>;
  }>;

type Serving = Readonly<{
  addresses: Addresses;
  manager: ResourceManager;
  journal: Journal<Edit>;
  outbox: Outbox;
}>;

export async function startResourceManager(host: Host, setup: DaemonSetup): Promise<RunningResourceManager> {
  const current = await supervise<Serving>(host, (ownHost, predecessor) =>
    predecessor === undefined
      ? serve(ownHost, setup, configuredAddresses(setup))
      : serve(ownHost, { ...setup, config: setup.currentSettings() }, predecessor.addresses),
  );
  return {
    ...current().addresses,
    refreshQueues: (changes) => refreshQueues(current().manager.context, setup.rereadSettings, changes),
    validateQueues: (changes) => validateQueues(current().manager.context, setup.rereadSettings, changes),
    summary: () => summarize(current().manager),
    consult: (answer) => current().outbox.send(() => answer(current().manager)),
  };
}

function configuredAddresses({ config }: DaemonSetup): Addresses {
  return {
    clientAddress: config.get(masterAddresses.resourceManager),
    schedulerAddress: config.get(masterAddresses.scheduler),
    trackerAddress: config.get(masterAddresses.resourceTracker),
    adminAddress: config.get(masterAddresses.resourceManagerAdmin),
  };
}

async function serve(host: Host, setup: DaemonSetup, wanted: Addresses): Promise<Serving> {
  const state = new State();
  const journal = await openLocalJournal(host, stateMachine(state), {
    path: posix.join(setup.dataDir, 'journal'),
  });
  const coreHost = hostUntilFailure(host, journal);
  const manager = createResourceManager(coreHost, setup, { state, journal });
  await prepareForNodes(manager, setup.config);

  // An error would end an ApplicationMaster. Left unanswered, it loses its connection at the restart, and retries.
  const outbox = new Outbox({ whenDurable: () => journal.whenDurable()?.catch(() => new Promise(() => {})) });
  const listen = async (
    { port }: Address,
    services: readonly Service[],
    auth: AuthPolicy,
  ): Promise<Address> =>
    (await serveRpc(host, { port, services: services.map((each) => outbox.guard(each)), auth })).address;
  const forUsers = { simple: true, proxyUsers: new ProxyUsers(setup.config) };
  const forMasters = { tokens: manager.context.tokens.amRmVerifier() };
  const forDaemons = { tokens: daemonVerifier(setup.secret) };
  const [clientAddress, schedulerAddress, trackerAddress, adminAddress] = await Promise.all([
    listen(wanted.clientAddress, [clientService(manager), stageService(host.log)], forUsers),
    listen(wanted.schedulerAddress, [masterService(manager)], forMasters),
    listen(wanted.trackerAddress, [trackerService(manager)], forDaemons),
    listen(wanted.adminAddress, adminServices(manager, setup), forUsers),
  ]);
  return {
    addresses: { clientAddress, schedulerAddress, trackerAddress, adminAddress },
    manager,
    journal,
    outbox,
  };
}
