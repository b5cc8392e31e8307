import { Configuration } from '../../../shared/config/configuration.ts';
import { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { Address, Host, Logger } from '../../../shared/host/host.ts';
import { YarnClient } from '../../../shared/yarn/index.ts';
import type { EngineListener } from '../events.ts';
import { type EngineSettings, engineSettings, HADOOP_PREFIX, MASTER_RETRY_MS } from '../settings.ts';
import { ENV_PREFIXES, variablesUnder } from './environment.ts';

export type Cluster = Readonly<{ host: Host; hdfs: HdfsClient; yarn: YarnClient }>;

/** `config` has Hadoop's keys and Spark's. */
export type Blueprint = Readonly<{ config: Configuration; settings: EngineSettings; user: string }>;

/** A driver's YARN application: one that it submits, or in cluster mode the one that it runs in. */
export interface Application {
  readonly id: string;
  /** Tells this driver from others of the application. YARN starts another when a driver's container is lost. */
  readonly runId: string;
  /** What the application's processes prove to each other. */
  readonly secret: Buffer;
  /** Gets an ApplicationMaster to call the driver at this address. */
  summonMaster(driver: Address): Promise<void>;
  /** Follows the wait for a master until `over`. Rejects if none will come. */
  watchUntil(over: () => boolean, announce: EngineListener): Promise<void>;
  /** Leaves nothing of the driver's on the cluster. */
  remove(state: { masterWasTold: boolean }): Promise<void>;
}

export type ApplicationOpener = (cluster: Cluster, blueprint: Blueprint) => Promise<Application>;

/** `config` is the cluster's, and `conf` has Spark's keys. */
export type Request = Readonly<{
  config: Configuration;
  conf: Readonly<Record<string, string>>;
  user: string;
}>;

/** Refuses bad values, and warns of keys that have no effect. */
export function blueprintOf({ config, conf, user }: Request, log: Logger): Blueprint {
  const sparkConfig = new Configuration(conf);
  const settings = sparkConfig.read(engineSettings);
  const envPrefixes = Object.values(ENV_PREFIXES);
  for (const prefix of envPrefixes) variablesUnder(prefix, sparkConfig);
  for (const key of sparkConfig.unreadKeys()) {
    if (![HADOOP_PREFIX, ...envPrefixes].some((prefix) => key.startsWith(prefix)))
      log.warn({}, `The setting ${key} is not supported, and has no effect`);
  }
  const flat = Object.entries(conf).map(([key, value]) => [
    key.startsWith(HADOOP_PREFIX) ? key.slice(HADOOP_PREFIX.length) : key,
    value,
  ]);
  return { user, settings, config: config.with(Object.fromEntries(flat)) };
}

export function connect(host: Host, { config, user }: Blueprint): Cluster {
  const access = { config, user, retryForMs: MASTER_RETRY_MS };
  return { host, hdfs: new HdfsClient(host, access), yarn: new YarnClient(host, access) };
}
