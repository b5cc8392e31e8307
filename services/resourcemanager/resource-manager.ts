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
import { Recovery } from './recovery.ts';
import { Scheduler } from './scheduler/scheduler.ts';
import { readSettings } from './settings.ts';
import { Sizes } from './sizes.ts';
import type { Store } from './state.ts';

/** All of the ResourceManager but its ports and heartbeats. */
export type ResourceManager = Readonly<{ context: Context; applications: Applications; nodes: Nodes }>;

export function createResourceManager(
  host: Host,
  { config, secret, superuser }: Pick<DaemonSetup, 'config' | 'secret' | 'superuser'>,
  store: Store,
): ResourceManager {
  const settings = readSettings(config);
  const minimum = { memoryMb: settings.minimumMb, vcores: settings.minimumVcores };
  const scheduler = new Scheduler(choosePolicy(config), minimum);
  const containers = new Containers(host.clock, scheduler, settings.unusedContainerExpiryMs);
  // The wall clock may have been set back, and application ids must not repeat.
  const epoch = Math.max(host.clock.wallMs(), (store.state.epoch.rows.get('latest') ?? 0) + 1);
  store.journal.commit({ kind: 'started', epoch });
  const context: Context = {
    ...store,
    host,
    settings,
    epoch,
    tokens: new YarnTokens(secret),
    scheduler,
    containers,
    labels: new Labels(scheduler, store),
    access: new Access(settings, scheduler, superuser),
    sizes: new Sizes(settings, scheduler),
    channels: new Set(),
  };
  const applications = new Applications(context);
  return {
    context,
    applications,
    nodes: new Nodes(context, applications, new Recovery(context, applications)),
  };
}
