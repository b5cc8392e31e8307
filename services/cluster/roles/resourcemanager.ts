import type { Configuration } from '../../../shared/config/configuration.ts';
import type { Address, Host } from '../../../shared/host/host.ts';
import {
  describeApplication,
  killApplication,
  listApplications,
} from '../../resourcemanager/admin/applications.ts';
import { describeQueues } from '../../resourcemanager/admin/queues.ts';
import { type RunningResourceManager, startResourceManager } from '../../resourcemanager/index.ts';
import type { Values } from '../settings.ts';
import { at, type NodeSetup, type Started, type Starter } from './role.ts';

export type ResourceManagerControls = ReturnType<typeof controlsOf>;
export type StartedResourceManager = Started<ResourceManagerControls, RunningResourceManager>;

type WebServer = (host: Host, config: Configuration, manager: RunningResourceManager) => Promise<Address>;

export function resourceManagerStarter(serveWeb?: WebServer): Starter<StartedResourceManager> {
  return async (host, setup) => {
    const daemon = await startResourceManager(host, setup);
    const addresses = {
      ...at('resourceManager', daemon.clientAddress),
      ...at('scheduler', daemon.schedulerAddress),
      ...at('resourceManagerAdmin', daemon.adminAddress),
      ...at('resourceTracker', daemon.trackerAddress),
      ...at('resourceManagerHttp', await serveWeb?.(host, setup.config, daemon)),
    };
    return { controls: controlsOf(daemon, setup, addresses), daemon };
  };
}

function controlsOf(daemon: RunningResourceManager, setup: NodeSetup, addresses: Values) {
  const { consult, refreshQueues, validateQueues } = daemon;
  return {
    addresses: async () => addresses,
    summary: async () => daemon.summary(),
    queues: async () => consult(({ context }) => describeQueues(context, setup.currentSettings())),
    refreshQueues,
    validateQueues,
    listApplications: async (query: Parameters<typeof listApplications>[1]) =>
      consult((core) => listApplications(core, query)),
    describeApplication: async (id: string) => consult((core) => describeApplication(core, id)),
    killApplication: async (id: string) => consult((core) => killApplication(core, id)),
    setExcluded: async (name: string, isExcluded: boolean, graceSeconds?: number) =>
      consult(({ nodes }) =>
        nodes.decommissioner.setExcluded(name, isExcluded, nodes.named(name), graceSeconds),
      ),
    isInExcludeFile: async (name: string) =>
      consult(({ nodes }) => {
        const node = nodes.named(name);
        return node !== undefined && nodes.decommissioner.isListedInFile(node);
      }),
  };
}
