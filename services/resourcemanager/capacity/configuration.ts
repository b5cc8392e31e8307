// Reads the keys of capacity-scheduler.xml into a checked tree of rules.
import { type Configuration, ConfigurationError, setting } from '../../../shared/config/configuration.ts';
import {
  decimal,
  durationMs,
  integer,
  list,
  oneOf,
  type Parser,
  within,
} from '../../../shared/config/values.ts';
import { asError } from '../../../shared/util/errors.ts';

const PREFIX = 'yarn.scheduler.capacity';

const fraction = within(decimal, 0, 1);
const percent = within(decimal, 0, 100);

const capacitySettings = {
  maxApplications: setting(`${PREFIX}.maximum-applications`, within(integer, 0), '10000'),
  masterShare: setting(`${PREFIX}.maximum-am-resource-percent`, fraction, '0.1'),
  minimumUserPercent: setting(`${PREFIX}.minimum-user-limit-percent`, percent, '100'),
  userLimitFactor: setting(`${PREFIX}.user-limit-factor`, orMinusOne(within(decimal, 0)), '1'),
  nodeLocalityDelay: setting(`${PREFIX}.node-locality-delay`, within(integer, -1), '40'),
  rackLocalityAdditionalDelay: setting(`${PREFIX}.rack-locality-additional-delay`, within(integer, -1), '-1'),
  heartbeatMs: setting(
    'yarn.resourcemanager.nodemanagers.heartbeat-interval-ms',
    within(durationMs('ms'), 0),
    '1000',
  ),
} as const;

/** For a cluster with no queues of its own. With Hadoop's 0.1, a small one runs one application at a time. */
const ONE_QUEUE = {
  [`${PREFIX}.root.queues`]: 'default',
  [`${PREFIX}.root.default.capacity`]: '100',
  [`${PREFIX}.maximum-am-resource-percent`]: '0.5',
};

/** How far from 100 the percentages of siblings may add up, so that thirds can be written. */
const SUM_TOLERANCE_PERCENT = 0.05;

/** Shares are fractions of the whole cluster. */
export type QueueRules = Readonly<{
  name: string;
  path: string;
  guaranteedShare: number;
  maximumShare: number;
  stopped: boolean;
  maxApplications: number;
  /** The fraction of the queue that ApplicationMasters may hold. */
  masterShare: number;
  minimumUserPercent: number;
  /** How many times the queue's guarantee one user may hold. Undefined for no such limit. */
  userLimitFactor: number | undefined;
  children: readonly QueueRules[];
}>;

export type CapacityRules = Readonly<{
  root: QueueRules;
  /** Both delays count node heartbeats, and are -1 when off. */
  nodeLocalityDelay: number;
  rackLocalityAdditionalDelay: number;
  heartbeatMs: number;
}>;

/** Throws a `ConfigurationError` that names the queue, the key and the reason. */
export function readCapacityRules(given: Configuration): CapacityRules {
  const hasQueues = given.get(setting(`${PREFIX}.root.queues`, list)) !== undefined;
  const config = hasQueues ? given : given.with({ ...ONE_QUEUE, ...given.toRecord() });
  const { nodeLocalityDelay, rackLocalityAdditionalDelay, heartbeatMs } = config.read(capacitySettings);
  const root = readQueue(new QueueKeys(config, 'root', 'root'));
  return { root, nodeLocalityDelay, rackLocalityAdditionalDelay, heartbeatMs };
}

/** The keys under one queue's path. */
class QueueKeys {
  constructor(
    readonly config: Configuration,
    readonly name: string,
    readonly path: string,
  ) {}

  child(name: string): QueueKeys {
    return new QueueKeys(this.config, name, `${this.path}.${name}`);
  }

  get<T>(key: string, parse: Parser<T>): T | undefined {
    try {
      return this.config.get(setting(`${PREFIX}.${this.path}.${key}`, parse));
    } catch (error) {
      throw new ConfigurationError(`Queue ${this.path}: ${asError(error).message}`);
    }
  }

  invalid(key: string, reason: string): ConfigurationError {
    return new ConfigurationError(`Queue ${this.path}: ${PREFIX}.${this.path}.${key} ${reason}`);
  }
}

function readQueue(keys: QueueKeys, parent?: Omit<QueueRules, 'children'>): QueueRules {
  const defaults = keys.config.read(capacitySettings);
  const capacity = readCapacity(keys);
  const guaranteedShare = ((parent?.guaranteedShare ?? 1) * capacity) / 100;
  const state = keys.get('state', oneOf('RUNNING', 'STOPPED'));
  if (state === 'RUNNING' && parent?.stopped)
    throw keys.invalid('state', `is RUNNING, but ${parent.path} is STOPPED`);
  const maxApplications = keys.get('maximum-applications', within(integer, -1)) ?? -1;
  const userLimitFactor =
    keys.get('user-limit-factor', capacitySettings.userLimitFactor.parse) ?? defaults.userLimitFactor;

  const rules = {
    name: keys.name,
    path: keys.path,
    guaranteedShare,
    maximumShare: readMaximumShare(keys, parent?.maximumShare ?? 1, guaranteedShare),
    stopped: state === 'STOPPED' || parent?.stopped === true,
    maxApplications:
      maxApplications >= 0
        ? maxApplications
        : Math.trunc(Math.fround(defaults.maxApplications * guaranteedShare)),
    masterShare: keys.get('maximum-am-resource-percent', fraction) ?? defaults.masterShare,
    minimumUserPercent: keys.get('minimum-user-limit-percent', percent) ?? defaults.minimumUserPercent,
    userLimitFactor: userLimitFactor === -1 ? undefined : userLimitFactor,
  };
  return { ...rules, children: readChildren(keys, capacity).map((child) => readQueue(child, rules)) };
}

/** A percentage of the parent's guarantee. */
function readCapacity(keys: QueueKeys): number {
  const capacity = keys.get('capacity', capacityPercent);
  if (keys.path !== 'root') return capacity ?? 0;
  if (capacity !== undefined && capacity !== 100)
    throw keys.invalid('capacity', `is ${capacity}: expected 100`);
  return 100;
}

/** The key is a percentage of the parent's maximum. */
function readMaximumShare(keys: QueueKeys, parentShare: number, guaranteedShare: number): number {
  const maximum = keys.get('maximum-capacity', orMinusOne(capacityPercent)) ?? -1;
  const share = maximum === -1 ? parentShare : (parentShare * maximum) / 100;
  if (Math.fround(share) >= Math.fround(guaranteedShare)) return share;
  const [most, least] = [share, guaranteedShare].map((each) => formatPercent(each * 100));
  throw keys.invalid(
    'maximum-capacity',
    `allows ${most}% of the cluster, but the queue is guaranteed ${least}%`,
  );
}

function readChildren(keys: QueueKeys, ownCapacity: number): QueueKeys[] {
  const children = (keys.get('queues', queueNames) ?? []).map((name) => keys.child(name));
  if (children.length === 0 && keys.path === 'root') throw keys.invalid('queues', 'names no queue');
  const sum = children.reduce((total, child) => total + readCapacity(child), 0);
  const expected = ownCapacity === 0 ? 0 : 100;
  if (children.length > 0 && Math.abs(sum - expected) > SUM_TOLERANCE_PERCENT) {
    throw keys.invalid(
      'queues',
      `names queues whose capacities add up to ${formatPercent(sum)}: expected ${expected}`,
    );
  }
  return children;
}

function queueNames(value: string): string[] {
  const names = list(value);
  if (names.some((name) => name.includes('.'))) throw new Error("a queue's name can't have a dot in it");
  if (new Set(names).size < names.length) throw new Error('a queue is named twice');
  return names;
}

function capacityPercent(value: string): number {
  if (/^\[|w$/.test(value))
    throw new Error('expected a percentage: weights and absolute resources are not supported');
  return percent(value);
}

function orMinusOne(parse: Parser<number>): Parser<number> {
  return (value) => (Number(value) === -1 ? -1 : parse(value));
}

function formatPercent(amount: number): string {
  return String(Number(amount.toFixed(3)));
}
