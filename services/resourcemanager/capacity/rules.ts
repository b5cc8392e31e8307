// What one queue's keys say, with its defaults and what it inherits.
import { type AccessList, accessList } from '../../../shared/config/access-list.ts';
import { decimal, flag, integer, list, oneOf, text, within } from '../../../shared/config/values.ts';
import { NO_LABEL } from '../scheduler/partition.ts';
import type { QueueTerms } from '../scheduler/policy.ts';
import { type Allotment, allotment, ceiling, EVERYTHING, NOTHING, ONE_WEIGHT } from './allotment.ts';
import { LABELS, labelled, type QueueKeys } from './keys.ts';
import { type CapacitySettings, count, minusOneAs, percent, table } from './settings.ts';
import { readTerms } from './terms.ts';

export const FLEXIBLE = 'auto-queue-creation-v2';
export const MANAGED = 'auto-create-child-queue';
export const ANY_LABEL = '*';

export const queueState = oneOf('RUNNING', 'STOPPED');

/** Hadoop has two schemes for making queues on demand. The older, managed one makes only leaves. */
export type Scheme = 'flexible' | 'managed';

export type Creation = Readonly<{ scheme: Scheme; maxChildren: number; depth: number }>;

export type Bounds = Readonly<{ capacity: Allotment; maximum: Allotment }>;

export type LeafRules = Readonly<{
  ordering: 'fifo' | 'fair';
  /** Under fair ordering, an application that wants more is owed more. */
  weighsDemand: boolean;
  /** Undefined for its share of the cluster's. */
  maxApplications: number | undefined;
  /** The fraction of the queue that ApplicationMasters may hold. */
  masterShare: number;
  masterShareByLabel: ReadonlyMap<string, number>;
  minimumUserPercent: number;
  /** How many times the queue's guarantee one user may hold. It may be infinite. */
  userLimitFactor: number;
}>;

export type QueueRules = Readonly<{
  keys: QueueKeys;
  /** Undefined for a queue that the file declares. */
  madeBy: Scheme | undefined;
  /** By label. A queue gets nothing in a partition that is missing here. */
  bounds: ReadonlyMap<string, Bounds>;
  labels: readonly string[];
  stopped: boolean;
  priority: number;
  /** Whether the priorities of its children count. */
  ranksChildren: boolean;
  maxParallel: number;
  userWeights: ReadonlyMap<string, number>;
  /** Its own. Those of the queues above it hold too. */
  access: Readonly<Record<'submit' | 'administer', AccessList>>;
  terms: QueueTerms;
  creation: Creation | undefined;
  /** Undefined for a parent, even one that has no children yet. */
  leaf: LeafRules | undefined;
}>;

export type Place = Readonly<{ parent: QueueRules | undefined; hasChildren: boolean; madeBy?: Scheme }>;

/** Throws a `ConfigurationError` that names the queue, the key and the reason. */
export function readRules(keys: QueueKeys, place: Place, settings: CapacitySettings): QueueRules {
  const { parent, hasChildren, madeBy } = place;
  const creation = madeBy === undefined ? readCreation(keys, settings) : undefined;
  const isLeaf = !hasChildren && creation === undefined;
  const ordering = isLeaf
    ? undefined
    : keys.get('ordering-policy', oneOf('utilization', 'priority-utilization'));
  const labels = readLabels(keys, parent);
  const byDefault = accessList(parent === undefined ? '*' : ' ');
  return {
    keys,
    madeBy,
    creation,
    labels,
    bounds: readBounds(keys, place),
    stopped: readStopped(keys, place),
    priority: keys.get('priority', integer) ?? 0,
    ranksChildren:
      ordering === undefined ? parent?.ranksChildren === true : ordering === 'priority-utilization',
    maxParallel:
      keys.get('max-parallel-apps', count) ?? settings.maxParallelPerQueue ?? Number.POSITIVE_INFINITY,
    userWeights: new Map([...(parent?.userWeights ?? []), ...readUserWeights(keys)]),
    access: {
      submit: keys.get('acl_submit_applications', accessList) ?? byDefault,
      administer: keys.get('acl_administer_queue', accessList) ?? byDefault,
    },
    terms: {
      ...readTerms(keys, parent?.terms, settings.largestContainer),
      defaultLabel: readDefaultLabel(keys, labels, parent),
    },
    leaf: isLeaf ? readLeaf(keys, madeBy, settings) : undefined,
  };
}

export function reaches(labels: readonly string[], label: string): boolean {
  return label === NO_LABEL || labels.includes(ANY_LABEL) || labels.includes(label);
}

function readLeaf(keys: QueueKeys, madeBy: Scheme | undefined, settings: CapacitySettings): LeafRules {
  // Such a queue usually belongs to one user, and its guarantee shrinks with each new sibling.
  const unbound = { masterShare: 1, userLimitFactor: Number.POSITIVE_INFINITY };
  const defaults = madeBy === 'flexible' ? unbound : settings;
  const masterKey = 'maximum-am-resource-percent';
  const masterShareIn = (label: string): number =>
    keys.get(labelled(label, masterKey), table.masterShare.parse) ?? defaults.masterShare;
  return {
    ordering: keys.get('ordering-policy', oneOf('fifo', 'fair')) ?? 'fifo',
    weighsDemand: keys.get('ordering-policy.fair.enable-size-based-weight', flag) ?? false,
    maxApplications: keys.get('maximum-applications', minusOneAs(undefined, count)),
    masterShare: masterShareIn(NO_LABEL),
    masterShareByLabel: new Map(
      keys.namesIn(LABELS, masterKey).map((label) => [label, masterShareIn(label)]),
    ),
    minimumUserPercent: keys.get('minimum-user-limit-percent', percent) ?? settings.minimumUserPercent,
    userLimitFactor: keys.get('user-limit-factor', table.userLimitFactor.parse) ?? defaults.userLimitFactor,
  };
}

function readBounds(keys: QueueKeys, { madeBy }: Place): Map<string, Bounds> {
  const labels = [NO_LABEL, ...keys.namesIn(LABELS, 'capacity'), ...keys.namesIn(LABELS, 'maximum-capacity')];
  const unstated = keys.path === 'root' ? EVERYTHING : NOTHING;
  const boundsIn = (label: string): Bounds => ({
    capacity:
      keys.get(labelled(label, 'capacity'), allotment) ?? (madeBy === 'flexible' ? ONE_WEIGHT : unstated),
    maximum: keys.get(labelled(label, 'maximum-capacity'), minusOneAs(EVERYTHING, ceiling)) ?? EVERYTHING,
  });
  return new Map(labels.map((label) => [label, boundsIn(label)]));
}

function readStopped(keys: QueueKeys, { parent }: Place): boolean {
  const state = keys.get('state', queueState);
  if (state === 'RUNNING' && parent?.stopped)
    throw keys.invalid('state', `is RUNNING, but ${parent.keys.path} is STOPPED`);
  return state === 'STOPPED' || parent?.stopped === true;
}

function readLabels(keys: QueueKeys, parent: QueueRules | undefined): readonly string[] {
  if (parent === undefined) return [ANY_LABEL];
  const labels = keys.get(LABELS, list) ?? parent.labels;
  const foreign = labels.find((label) => !reaches(parent.labels, label));
  if (foreign !== undefined)
    throw keys.invalid(LABELS, `names ${foreign}, which ${parent.keys.path} may not use`);
  return labels;
}

function readDefaultLabel(
  keys: QueueKeys,
  labels: readonly string[],
  parent: QueueRules | undefined,
): string {
  const key = 'default-node-label-expression';
  const inherits = parent?.labels.every((label) => labels.includes(label));
  const label = keys.get(key, text) ?? (parent && inherits ? parent.terms.defaultLabel : NO_LABEL);
  if (!reaches(labels, label))
    throw keys.invalid(key, `is ${label}, which is not among the queue's ${LABELS}`);
  return label;
}

function readUserWeights(keys: QueueKeys): [string, number][] {
  return keys
    .namesIn('user-settings', 'weight')
    .map((user) => [user, keys.get(`user-settings.${user}.weight`, within(decimal, 0)) ?? 1]);
}

function readCreation(keys: QueueKeys, { creationDepth }: CapacitySettings): Creation | undefined {
  const maxChildrenUnder = (group: string): number => keys.get(`${group}.max-queues`, count) ?? 1000;
  if (keys.get(`${MANAGED}.enabled`, flag))
    return { scheme: 'managed', maxChildren: maxChildrenUnder(MANAGED), depth: 1 };
  if (!keys.get(`${FLEXIBLE}.enabled`, flag)) return undefined;
  const depth = keys.get(`${FLEXIBLE}.maximum-queue-depth`, table.creationDepth.parse) ?? creationDepth;
  return { scheme: 'flexible', maxChildren: maxChildrenUnder(FLEXIBLE), depth };
}
