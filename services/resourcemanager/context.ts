import type { Host } from '../../shared/host/host.ts';
import type { YarnTokens } from '../../shared/yarn/tokens.ts';
import type { Access } from './access.ts';
import type { MasterChannel } from './applications/master-channel.ts';
import type { Containers } from './containers.ts';
import type { Labels } from './labels.ts';
import type { Scheduler } from './scheduler/scheduler.ts';
import type { ResourceManagerSettings } from './settings.ts';
import type { Sizes } from './sizes.ts';
import type { Store } from './state.ts';

/** What applications and nodes have in common. */
export type Context = Store &
  Readonly<{
    host: Host;
    settings: ResourceManagerSettings;
    /** When this ResourceManager started, and later than any before it. It is in every application id, container token and command. */
    epoch: number;
    tokens: YarnTokens;
    scheduler: Scheduler;
    containers: Containers;
    labels: Labels;
    access: Access;
    sizes: Sizes;
    /** One for each registered ApplicationMaster. */
    channels: Set<MasterChannel>;
  }>;
