import { allocationFile, allocationText } from '../../../shared/config/allocation-file.ts';
import {
  type Configuration,
  ConfigurationError,
  type Settings,
  setting,
} from '../../../shared/config/configuration.ts';
import {
  decimal,
  durationMs,
  flag,
  integer,
  positiveInteger,
  sizeBytes,
  within,
} from '../../../shared/config/values.ts';
import type { Resource } from '../../../shared/protocol/yarn/records.ts';

const FAIR = 'yarn.scheduler.fair.';
const MASTER_PREEMPTION = `${FAIR}am.preemption`;

/** A bare number is in megabytes. */
const megabytes = within(
  (text) => (/^\d+$/.test(text) ? Number(text) : Math.floor(sizeBytes(text) / 2 ** 20)),
  1,
);

const table = {
  allowsUndeclared: setting(`${FAIR}allow-undeclared-pools`, flag, 'true'),
  userAsDefault: setting(`${FAIR}user-as-default-queue`, flag, 'true'),
  weighsBySize: setting(`${FAIR}sizebasedweight`, flag, 'false'),
  nodeThreshold: setting(`${FAIR}locality.threshold.node`, decimal, '-1'),
  rackThreshold: setting(`${FAIR}locality.threshold.rack`, decimal, '-1'),
  delaysByTime: setting(`${FAIR}continuous-scheduling-enabled`, flag, 'false'),
  nodeDelayMs: setting(`${FAIR}locality-delay-node-ms`, integer, '-1'),
  rackDelayMs: setting(`${FAIR}locality-delay-rack-ms`, integer, '-1'),
  heartbeatMs: setting(
    'yarn.resourcemanager.nodemanagers.heartbeat-interval-ms',
    within(durationMs('ms'), 1),
    '1000',
  ),
  reservableNodes: setting(`${FAIR}reservable-nodes`, within(decimal, 0), '0.05'),
  reservationMultiple: setting(
    'yarn.scheduler.reservation-threshold.increment-multiple',
    within(decimal, 0),
    '2',
  ),
  preempts: setting(`${FAIR}preemption`, flag, 'false'),
  preemptsAboveUtilization: setting(`${FAIR}preemption.cluster-utilization-threshold`, decimal, '0.8'),
  waitBeforeKillMs: setting(`${FAIR}waitTimeBeforeKill`, within(durationMs('ms'), 0), '15000'),
  updateIntervalMs: setting(`${FAIR}update-interval-ms`, within(durationMs('ms'), 1), '500'),
} as const;

export type FairSettings = Settings<typeof table> &
  Readonly<{
    /** The allocation file's text. */
    allocations: string;
    /** A container's size is rounded up to a multiple of this. */
    increment: Resource;
    preemptsMastersIn(path: string): boolean;
  }>;

export function readFairSettings(config: Configuration): FairSettings {
  const oldMb = config.get(setting('yarn.scheduler.increment-allocation-mb', positiveInteger, '1024'));
  const oldVcores = config.get(setting('yarn.scheduler.increment-allocation-vcores', positiveInteger, '1'));
  const preemptsMasters = config.get(setting(MASTER_PREEMPTION, flag, 'true'));
  const byQueue = new Map(
    config.keysUnder(`${MASTER_PREEMPTION}.`).map((key) => [key, config.get(setting(key, flag))]),
  );
  return {
    ...config.read(table),
    allocations: readAllocations(config),
    increment: {
      memoryMb: config.get(setting('yarn.resource-types.memory-mb.increment-allocation', megabytes)) ?? oldMb,
      vcores:
        config.get(setting('yarn.resource-types.vcores.increment-allocation', positiveInteger)) ?? oldVcores,
    },
    preemptsMastersIn: (path) => byQueue.get(`${MASTER_PREEMPTION}.${path}`) ?? preemptsMasters,
  };
}

function readAllocations(config: Configuration): string {
  const [path, xml] = [config.get(allocationFile), config.get(allocationText)];
  if (xml !== undefined || path === undefined) return xml ?? '<allocations/>';
  throw new ConfigurationError(
    `${allocationFile.key} is "${path}": no local file of that name has any content`,
  );
}
