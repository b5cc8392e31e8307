import { type Settings, setting } from '../../shared/config/configuration.ts';
import {
  decimal,
  durationMs,
  flag,
  type Parser,
  positiveInteger,
  sizeBytes,
  text,
  within,
} from '../../shared/config/values.ts';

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
  /** Zero for no limit. */
  maxResultBytes: setting('spark.driver.maxResultSize', sizeBytes, '1g'),
  executors: setting('spark.executor.instances', positiveInteger, '2'),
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
  networkTimeoutMs: setting('spark.network.timeout', within(durationMs('s'), 1000), '120s'),
  showProgress: setting('spark.ui.showConsoleProgress', flag, 'false'),
} as const;

export type EngineSettings = Settings<typeof engineSettings>;

/** Long enough for a NameNode or a ResourceManager to restart in the middle of a job. */
export const MASTER_RETRY_MS = 30_000;

/** Keys under this prefix override Hadoop's settings. */
export const HADOOP_PREFIX = 'spark.hadoop.';

export function defaultParallelism({ parallelism, executors, executorCores }: EngineSettings): number {
  return parallelism ?? Math.max(executors * executorCores, 2);
}
