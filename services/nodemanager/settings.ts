import { type Settings, setting } from '../../shared/config/configuration.ts';
import {
  decimal,
  durationMs,
  flag,
  integer,
  list,
  type Parser,
  positiveInteger,
  within,
} from '../../shared/config/values.ts';
import { parseAddress } from '../../shared/host/address.ts';
import { anonymousUser } from '../../shared/http/settings.ts';
import { accessSettings } from '../../shared/yarn/access.ts';
import { isVariableName, type Variable } from './container/environment.ts';

const NM = 'yarn.nodemanager';

/** Hadoop spells "the default" as -1. */
function capacity(fallback: number): Parser<number> {
  return (value) => (value === '-1' ? fallback : positiveInteger(value));
}

const port: Parser<number> = (value) => parseAddress(value, 0).port;

const variableName: Parser<string> = (value) => {
  if (!isVariableName(value)) throw new Error(`expected a variable's name, not "${value}"`);
  return value;
};

const variables: Parser<Variable[]> = (value) =>
  list(value).map((assignment) => {
    const [name = '', ...rest] = assignment.split('=');
    if (rest.length === 0) throw new Error('expected NAME=VALUE pairs');
    return [variableName(name), rest.join('=')];
  });

export const nodeManagerSettings = {
  port: setting(`${NM}.address`, port, '0.0.0.0:0'),
  httpPort: setting(`${NM}.webapp.address`, port, '0.0.0.0:0'),
  anonymousUser,
  ...accessSettings,
  memoryMb: setting(`${NM}.resource.memory-mb`, capacity(8192), '-1'),
  vcores: setting(`${NM}.resource.cpu-vcores`, capacity(8), '-1'),

  // Hadoop's list, less HADOOP_CONF_DIR: in the shell that started us, that may name a production cluster.
  inheritedVariables: setting(
    `${NM}.env-whitelist`,
    (value) => list(value).map(variableName),
    'JAVA_HOME,HADOOP_COMMON_HOME,HADOOP_HDFS_HOME,CLASSPATH_PREPEND_DISTCACHE,HADOOP_YARN_HOME,HADOOP_HOME,PATH,LANG,TZ',
  ),
  adminVariables: setting(`${NM}.admin-env`, variables, ''),
  /** The containers' `HADOOP_CONF_DIR`, by which a Java application finds this cluster. */
  confDir: setting('minidoop.conf-dir', String),
  homeDir: setting(`${NM}.user-home-dir`, String, '/home/'),

  shufflePort: setting('mapreduce.shuffle.port', within(integer, 0, 65_535), '0'),

  killGraceMs: setting(`${NM}.sleep-delay-before-sigkill.ms`, within(durationMs('ms'), 0), '250'),
  stderrTailBytes: setting(`${NM}.container.stderr.tail.bytes`, within(integer, 0), '4096'),
  rememberEndedMs: setting(
    `${NM}.duration-to-track-stopped-containers`,
    within(durationMs('ms'), 0),
    '600000',
  ),
  retainLogsMs: setting(`${NM}.log.retain-seconds`, within(durationMs('s'), 0), '10800'),

  monitors: setting(`${NM}.container-monitor.enabled`, flag, 'true'),
  monitorIntervalMs: setting(`${NM}.container-monitor.interval-ms`, within(durationMs('ms'), 1), '3000'),
  checksPhysicalMemory: setting(`${NM}.pmem-check-enabled`, flag, 'true'),
  // Hadoop's default is true, which no Node.js process would survive: it reserves gigabytes that it never uses.
  checksVirtualMemory: setting(`${NM}.vmem-check-enabled`, flag, 'false'),
  virtualMemoryRatio: setting(`${NM}.vmem-pmem-ratio`, within(decimal, 1), '2.1'),

  cacheTargetMb: setting(`${NM}.localizer.cache.target-size-mb`, within(integer, 0), '10240'),
  downloadsPerContainer: setting(`${NM}.localizer.fetch.thread-count`, positiveInteger, '4'),
} as const;

export type NodeManagerSettings = Settings<typeof nodeManagerSettings>;
