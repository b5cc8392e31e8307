// The keys of capacity-scheduler.xml that belong to no one queue.
import { type Configuration, type Settings, setting } from '../../../shared/config/configuration.ts';
import {
  decimal,
  durationMs,
  flag,
  integer,
  oneOf,
  type Parser,
  within,
} from '../../../shared/config/values.ts';
import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import { type Calculator, DOMINANT, MEMORY_ONLY } from '../scheduler/calculator.ts';
import { readSettings } from '../settings.ts';

export const PREFIX = 'yarn.scheduler.capacity';

export const count = within(integer, 0);
export const percent = within(decimal, 0, 100);

/** For a key where -1 stands for something else. */
export function minusOneAs<T, Other>(other: Other, parse: Parser<T>): Parser<T | Other> {
  return (value) => (Number(value) === -1 ? other : parse(value));
}

const calculator: Parser<Calculator> = (className) => {
  const name = className.slice(className.lastIndexOf('.') + 1);
  const known = oneOf('DefaultResourceCalculator', 'DominantResourceCalculator')(name);
  return known === 'DominantResourceCalculator' ? DOMINANT : MEMORY_ONLY;
};

export const table = {
  calculator: setting(`${PREFIX}.resource-calculator`, calculator, 'DefaultResourceCalculator'),
  /** Siblings must all use percentages, weights or absolute resources. */
  legacyMode: setting(`${PREFIX}.legacy-queue-mode.enabled`, flag, 'true'),
  maxApplications: setting(`${PREFIX}.maximum-applications`, count, '10000'),
  /** When positive, it replaces each leaf's share of `maxApplications`. */
  maxApplicationsPerLeaf: setting(`${PREFIX}.global-queue-max-application`, within(integer, -1), '-1'),
  maxParallelPerQueue: setting(`${PREFIX}.max-parallel-apps`, count),
  maxParallelPerUser: setting(`${PREFIX}.user.max-parallel-apps`, count),
  masterShare: setting(`${PREFIX}.maximum-am-resource-percent`, within(decimal, 0, 1), '0.1'),
  minimumUserPercent: setting(`${PREFIX}.minimum-user-limit-percent`, percent, '100'),
  userLimitFactor: setting(
    `${PREFIX}.user-limit-factor`,
    minusOneAs(Number.POSITIVE_INFINITY, within(decimal, 0)),
    '1',
  ),
  creationDepth: setting(`${PREFIX}.auto-queue-creation-v2.maximum-queue-depth`, within(integer, 1, 16), '2'),
  /** Both delays count node heartbeats, and are -1 when off. */
  nodeLocalityDelay: setting(`${PREFIX}.node-locality-delay`, within(integer, -1), '40'),
  rackLocalityAdditionalDelay: setting(`${PREFIX}.rack-locality-additional-delay`, within(integer, -1), '-1'),
  heartbeatMs: setting(
    'yarn.resourcemanager.nodemanagers.heartbeat-interval-ms',
    within(durationMs('ms'), 0),
    '1000',
  ),
} as const;

export type CapacitySettings = Settings<typeof table> &
  Readonly<{ maxParallelByUser: ReadonlyMap<string, number>; largestContainer: Resource }>;

/** With Hadoop's 0.1 for ApplicationMasters, a small cluster would run one application at a time. */
const ONE_QUEUE = {
  [`${PREFIX}.root.queues`]: 'default',
  [`${PREFIX}.root.default.capacity`]: '100',
  [table.masterShare.key]: '0.5',
};

/** Gives a cluster that has no queues of its own the queue `default`. */
export function withQueues(config: Configuration): Configuration {
  const given = config.toRecord();
  const shapesRoot = ['queues', 'auto-queue-creation-v2.enabled'].some(
    (key) => `${PREFIX}.root.${key}` in given,
  );
  return shapesRoot ? config : config.with({ ...ONE_QUEUE, ...given });
}

export function readCapacitySettings(config: Configuration): CapacitySettings {
  const { maximumMb, maximumVcores } = readSettings(config);
  const users = namesBetween(config.keysUnder(PREFIX), `${PREFIX}.user.`, '.max-parallel-apps');
  return {
    ...config.read(table),
    maxParallelByUser: new Map(
      users.map((user) => [user, config.get(setting(maxParallelKey(user), count, '0'))]),
    ),
    largestContainer: { memoryMb: maximumMb, vcores: maximumVcores },
  };
}

export function maxParallelKey(user: string): string {
  return `${PREFIX}.user.${user}.max-parallel-apps`;
}

/** What stands in the middle of the keys that begin and end so. */
export function namesBetween(keys: readonly string[], start: string, end: string): string[] {
  return keys
    .filter((key) => key.startsWith(start) && key.endsWith(end))
    .map((key) => key.slice(start.length, -end.length))
    .filter((name) => name !== '');
}
