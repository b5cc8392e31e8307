import { type Settings, setting } from '../../shared/config/configuration.ts';
import {
  decimal,
  durationMs,
  flag,
  integer,
  list,
  type Parser,
  positiveInteger,
  sizeBytes,
  text,
  within,
} from '../../shared/config/values.ts';
import type { Limits } from './scheduler/types.ts';

const MB = 1024 * 1024;

/** As in Spark, a bare number is in MiB. */
const sizeMb: Parser<number> = within(
  (value) => (/^\d+$/.test(value) ? Number(value) : Math.ceil(sizeBytes(value) / MB)),
  1,
);

export const engineSettings = {
  appName: setting('spark.app.name', text, 'minidoop job'),
  queue: setting('spark.yarn.queue', text, 'default'),
  /** The user's home folder by default. */
  stagingRoot: setting('spark.yarn.stagingDir', text, '.'),
  maxAppAttempts: setting('spark.yarn.maxAppAttempts', positiveInteger),
  masterMemoryMb: setting('spark.yarn.am.memory', sizeMb, '512m'),
  driverHost: setting('spark.driver.host', text, '127.0.0.1'),
  driverMemoryMb: setting('spark.driver.memory', sizeMb, '1g'),
  driverOverheadMb: setting('spark.driver.memoryOverhead', sizeMb),
  waitsForEnd: setting('spark.yarn.submit.waitAppCompletion', flag, 'true'),
  files: setting('spark.files', list, ''),
  archives: setting('spark.archives', list, ''),
  nodeArchive: setting('spark.minidoop.nodeArchive', text),
  logsEvents: setting('spark.eventLog.enabled', flag, 'false'),
  eventLogDir: setting('spark.eventLog.dir', text, '.minidoopEvents'),
  /** Zero for no limit. */
  maxResultBytes: setting('spark.driver.maxResultSize', sizeBytes, '1g'),
  executors: setting('spark.executor.instances', positiveInteger),
  executorCores: setting('spark.executor.cores', positiveInteger, '1'),
  executorMemoryMb: setting('spark.executor.memory', sizeMb, '1g'),
  executorOverheadMb: setting('spark.executor.memoryOverhead', sizeMb),
  memoryFraction: setting('spark.memory.fraction', within(decimal, 0, 1), '0.6'),
  storageFraction: setting('spark.memory.storageFraction', within(decimal, 0, 1), '0.5'),
  maxExecutorFailures: setting('spark.executor.maxNumFailures', positiveInteger),
  parallelism: setting('spark.default.parallelism', positiveInteger),
  minRegisteredRatio: setting('spark.scheduler.minRegisteredResourcesRatio', within(decimal, 0, 1), '0.8'),
  maxRegistrationWaitMs: setting('spark.scheduler.maxRegisteredResourcesWaitingTime', durationMs('ms'), '3s'),
  localityWaitMs: setting('spark.locality.wait', durationMs('ms'), '3s'),
  maxTaskFailures: setting('spark.task.maxFailures', positiveInteger, '4'),
  maxStageAttempts: setting('spark.stage.maxConsecutiveAttempts', positiveInteger, '4'),
  dynamicAllocation: setting('spark.dynamicAllocation.enabled', flag, 'false'),
  minExecutors: setting('spark.dynamicAllocation.minExecutors', within(integer, 0), '0'),
  maxExecutors: setting('spark.dynamicAllocation.maxExecutors', positiveInteger),
  initialExecutors: setting('spark.dynamicAllocation.initialExecutors', within(integer, 0), '0'),
  backlogTimeoutMs: setting(
    'spark.dynamicAllocation.schedulerBacklogTimeout',
    within(durationMs('s'), 1),
    '1s',
  ),
  idleTimeoutMs: setting('spark.dynamicAllocation.executorIdleTimeout', within(durationMs('s'), 1), '60s'),
  cachedIdleTimeoutMs: setting('spark.dynamicAllocation.cachedExecutorIdleTimeout', durationMs('s')),
  speculation: setting('spark.speculation', flag, 'false'),
  speculationQuantile: setting('spark.speculation.quantile', within(decimal, 0, 1), '0.9'),
  speculationMultiplier: setting('spark.speculation.multiplier', within(decimal, 1), '3'),
  speculationMinRuntimeMs: setting('spark.speculation.minTaskRuntime', durationMs('ms'), '100ms'),
  adaptive: setting('spark.sql.adaptive.enabled', flag, 'true'),
  advisoryBytes: setting('spark.sql.adaptive.advisoryPartitionSizeInBytes', sizeBytes, '16m'),
  skewThresholdBytes: setting(
    'spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes',
    sizeBytes,
    '16m',
  ),
  skewFactor: setting('spark.sql.adaptive.skewJoin.skewedPartitionFactor', within(decimal, 1), '5'),
  networkTimeoutMs: setting('spark.network.timeout', within(durationMs('s'), 1000), '120s'),
  showProgress: setting('spark.ui.showConsoleProgress', flag, 'false'),
  announcesStages: setting('spark.minidoop.announceStages', flag, 'false'),
} as const;

export type EngineSettings = Settings<typeof engineSettings>;

/** Long enough for a NameNode or a ResourceManager to restart in the middle of a job. */
export const MASTER_RETRY_MS = 30_000;

/** Keys under this prefix override Hadoop's settings. */
export const HADOOP_PREFIX = 'spark.hadoop.';

const DEFAULT_EXECUTORS = 2;

export function initialExecutors(settings: EngineSettings): number {
  const { dynamicAllocation, executors, initialExecutors, minExecutors, maxExecutors } = settings;
  if (!dynamicAllocation) return executors ?? DEFAULT_EXECUTORS;
  const count = Math.max(executors ?? 0, initialExecutors, minExecutors);
  if (count > (maxExecutors ?? count)) {
    throw new RangeError(
      `${engineSettings.maxExecutors.key} is ${maxExecutors}, but ${count} executors are to start`,
    );
  }
  // Executors start with the first job, which needs one.
  return Math.max(count, 1);
}

export function defaultParallelism(settings: EngineSettings): number {
  return settings.parallelism ?? Math.max(initialExecutors(settings) * settings.executorCores, 2);
}

export function schedulerLimits(settings: EngineSettings): Limits {
  const { localityWaitMs, maxTaskFailures, maxStageAttempts, advisoryBytes, skewThresholdBytes, skewFactor } =
    settings;
  const { dynamicAllocation, maxExecutors = Number.POSITIVE_INFINITY, executorCores } = settings;
  const cores = (dynamicAllocation ? maxExecutors : initialExecutors(settings)) * executorCores;
  const speculation = {
    quantile: settings.speculationQuantile,
    multiplier: settings.speculationMultiplier,
    minRuntimeMs: settings.speculationMinRuntimeMs,
  };
  return {
    localityWaitMs,
    maxTaskFailures,
    maxStageAttempts,
    speculation: settings.speculation ? speculation : undefined,
    adaptation: settings.adaptive ? { cores, advisoryBytes, skewThresholdBytes, skewFactor } : undefined,
  };
}
