import type { DaemonSetup } from '../../shared/config/daemon.ts';
import type { Host } from '../../shared/host/host.ts';
import { YarnTokens } from '../../shared/yarn/tokens.ts';
import { Access } from './access.ts';
import { Applications } from './applications/applications.ts';
import { Containers } from './containers.ts';
import type { Context } from './context.ts';
import { Labels } from './labels.ts';
import { Nodes } from './nodes.ts';
import { choosePolicy } from './policies.ts';
import { Scheduler } from './scheduler/scheduler.ts';
import { readSettings } from './settings.ts';

/** All of the ResourceManager but its ports and heartbeats. */
export type ResourceManager = Readonly<{ context: Context; applications: Applications; nodes: Nodes }>;

export function createResourceManager(
  host: Host,
  { config, secret, superuser }: Pick<DaemonSetup, 'config' | 'secret' | 'superuser'>,
): ResourceManager {
  const settings = readSettings(config);
  const minimum = { memoryMb: settings.minimumMb, vcores: settings.minimumVcores };
  const scheduler = new Scheduler(choosePolicy(config), minimum);
  const containers = new Containers(host.clock, scheduler, settings.unusedContainerExpiryMs);
  const context = {
    host,
    settings,
    epoch: host.clock.wallMs(),
    tokens: new YarnTokens(secret),
    scheduler,
    containers,
    labels: new Labels(scheduler),
    access: new Access(settings, scheduler, superuser),
  };
  const applications = new Applications(context);
  return { context, applications, nodes: new Nodes(context, applications) };
}
