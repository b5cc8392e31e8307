import {
  type Configuration,
  ConfigurationError,
  type Settings,
  setting,
} from '../../shared/config/configuration.ts';
import { decimal, durationMs, flag, integer, positiveInteger, within } from '../../shared/config/values.ts';
import { accessSettings } from '../../shared/yarn/access.ts';
import { aggregationSettings } from '../../shared/yarn/logs/layout.ts';

export const SILENT_NODE_LIMIT_MS = 10_000;

const intervalMs = within(durationMs('ms'), 1);

const table = {
  aggregatesLogs: aggregationSettings.enabled,
  minimumMb: setting('yarn.scheduler.minimum-allocation-mb', positiveInteger, '1024'),
  maximumMb: setting('yarn.scheduler.maximum-allocation-mb', positiveInteger, '8192'),
  minimumVcores: setting('yarn.scheduler.minimum-allocation-vcores', positiveInteger, '1'),
  maximumVcores: setting('yarn.scheduler.maximum-allocation-vcores', positiveInteger, '4'),
  maxAttempts: setting('yarn.resourcemanager.am.max-attempts', positiveInteger, '2'),
  /** The most that an application may ask for. Unset, that is `maxAttempts`. */
  globalMaxAttempts: setting('yarn.resourcemanager.am.global.max-attempts', positiveInteger),
  blacklistsForMasters: setting(
    'yarn.resourcemanager.am-scheduling.node-blacklisting-enabled',
    flag,
    'false',
  ),
  masterBlacklistShare: setting(
    'yarn.resourcemanager.am-scheduling.node-blacklisting-disable-threshold',
    within(decimal, 0, 1),
    '0.2',
  ),
  maxPriority: setting('yarn.cluster.max-application-priority', integer, '0'),
  diagnosticsLimitKc: setting('yarn.app.attempt.diagnostics.limit.kc', positiveInteger, '64'),
  ...accessSettings,
  recoveryWaitMs: setting(
    'yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms',
    within(durationMs('ms'), 0),
    '10s',
  ),
  maxCompletedApplications: setting(
    'yarn.resourcemanager.max-completed-applications',
    within(integer, 0),
    '1000',
  ),
  masterExpiryMs: setting('yarn.am.liveness-monitor.expiry-interval-ms', intervalMs, '15m'),
  unusedContainerExpiryMs: setting(
    'yarn.resourcemanager.rm.container-allocation.expiry-interval-ms',
    intervalMs,
    '10m',
  ),
  /** When set, it replaces both of the shorter limits that a node has by default. */
  nodeExpiryMs: setting('yarn.nm.liveness-monitor.expiry-interval-ms', intervalMs),
  /** No longer than Spark itself waits between calls while it has asks outstanding. */
  allocateHoldMs: setting(
    'minidoop.resourcemanager.allocate-hold-ms',
    within(durationMs('ms'), 0, 10_000),
    '200',
  ),
} as const;

export type ResourceManagerSettings = Settings<typeof table>;

export function readSettings(config: Configuration): ResourceManagerSettings {
  const settings = config.read(table);
  for (const [least, most] of [
    ['minimumMb', 'maximumMb'],
    ['minimumVcores', 'maximumVcores'],
  ] as const) {
    if (settings[most] >= settings[least]) continue;
    throw new ConfigurationError(
      `${table[most].key} is ${settings[most]}: expected at least ${table[least].key}, which is ${settings[least]}`,
    );
  }
  return settings;
}
