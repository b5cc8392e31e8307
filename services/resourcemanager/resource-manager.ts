import type { DaemonSetup } from '../../shared/config/daemon.ts';
import type { Host } from '../../shared/host/host.ts';
import { YarnTokens } from '../../shared/yarn/tokens.ts';
import { Applications } from './applications/applications.ts';
import { readCapacityRules } from './capacity/configuration.ts';
import { CapacityPolicy } from './capacity/policy.ts';
import { Containers } from './containers.ts';
import type { Context } from './context.ts';
import { Nodes } from './nodes.ts';
import { NodePool } from './scheduler/node-pool.ts';
import { Scheduler } from './scheduler/scheduler.ts';
import { readSettings } from './settings.ts';

/** All of the ResourceManager but its ports and heartbeats. */
export type ResourceManager = Readonly<{ context: Context; applications: Applications; nodes: Nodes }>;

export function createResourceManager(
  host: Host,
  { config, secret }: Pick<DaemonSetup, 'config' | 'secret'>,
): ResourceManager {
  const settings = readSettings(config);
  const pool = new NodePool(settings.minimumMb);
  const scheduler = new Scheduler(pool, new CapacityPolicy(readCapacityRules(config), pool));
  const containers = new Containers(host.clock, scheduler, settings.unusedContainerExpiryMs);
  const context = {
    host,
    settings,
    epoch: host.clock.wallMs(),
    tokens: new YarnTokens(secret),
    scheduler,
    containers,
  };
  const applications = new Applications(context);
  return { context, applications, nodes: new Nodes(context, applications) };
}
