// The CapacityScheduler's queues. Capacities are percentages, and are those of the unlabelled nodes unless by partition.
import { plainName } from '../../../shared/yarn/names.ts';
import type { CapacityPolicy } from '../capacity/policy.ts';
import type { Context } from '../context.ts';
import { capacitiesOf, MOST_INT, pendingIn, preemptionOf, stateOf, weightOf } from '../queue-reports.ts';
import type { Account, UserAccount } from '../scheduler/account.ts';
import type { Queue } from '../scheduler/queue.ts';
import { resourceJson, unlessEmpty } from './resources.ts';

const MODES = { percent: 'percentage', weight: 'weight', absolute: 'absolute' };
const CREATION_METHODS = { declared: 'static', managed: 'dynamicLegacy', flexible: 'dynamicFlexible' };

export function capacitySchedulerJson(context: Context, policy: CapacityPolicy): object {
  return { type: 'capacityScheduler', ...outlineJson(context, policy, context.scheduler.queues.root) };
}

/** All that is told of the root. */
function outlineJson(context: Context, policy: CapacityPolicy, queue: Queue): object {
  const account = queue.accountIn(context.scheduler.unlabelled);
  const rules = policy.rulebook.of(queue);
  const unit = rules.bounds.get(account.partition.label)?.capacity.memoryMb.unit ?? 'percent';
  const children = queue.children.map((child) => queueJson(context, policy, child));
  const accounts = accountsOf(context, queue);
  return {
    queueName: queue.name,
    queuePath: queue.path,
    queueType: rules.leaf ? 'leaf' : 'parent',
    creationMethod: CREATION_METHODS[rules.madeBy ?? 'declared'],
    mode: MODES[unit],
    isAbsoluteResource: unit === 'absolute',
    ...relativeJson(policy, account),
    queuePriority: rules.priority,
    orderingPolicyInfo:
      rules.leaf?.ordering ?? (rules.ranksChildren ? 'priority-utilization' : 'utilization'),
    maxParallelApps: Math.min(rules.maxParallel, MOST_INT),
    maximumAllocation: resourceJson(context.sizes.maximum(queue)),
    defaultNodeLabelExpression: rules.terms.defaultLabel || undefined,
    capacities: { queueCapacitiesByPartition: accounts.map((each) => capacitiesJson(policy, each)) },
    queues: rules.leaf ? undefined : { queue: unlessEmpty(children) },
  };
}

function queueJson(context: Context, policy: CapacityPolicy, queue: Queue): object {
  const account = queue.accountIn(context.scheduler.unlabelled);
  const { labels, leaf } = policy.rulebook.of(queue);
  const { guarantee, maximum } = policy.standing(account);
  return {
    ...outlineJson(context, policy, queue),
    ...absoluteJson(policy, account),
    state: plainName(stateOf(policy, account)),
    nodeLabels: unlessEmpty(labels),
    numApplications: queue.applications,
    resourcesUsed: resourceJson(account.used),
    allocatedContainers: account.used.containers - account.reserved.containers,
    reservedContainers: account.reserved.containers,
    pendingContainers: pendingIn(account).containers,
    minEffectiveCapacity: resourceJson(guarantee),
    maxEffectiveCapacity: resourceJson(maximum),
    resources: {
      resourceUsagesByPartition: accountsOf(context, queue).map((each) => usageJson(policy, each)),
    },
    ...(leaf && leafJson(policy, account)),
  };
}

function leafJson(policy: CapacityPolicy, account: Account): object {
  const { queue, used, masters, users } = account;
  const { minimumUserPercent, userLimitFactor, masterShare } = policy.rulebook.ofLeaf(queue);
  const { defaultPriority, defaultLifetimeMs, maximumLifetimeMs } = policy.terms(queue);
  const { inAll, perUser } = policy.mostApplications(queue);
  const inSeconds = (lifetimeMs?: number): number => (lifetimeMs === undefined ? -1 : lifetimeMs / 1000);
  return {
    type: 'capacitySchedulerLeafQueueInfo',
    numActiveApplications: queue.activeApplications,
    numPendingApplications: queue.inactive.size,
    numContainers: used.containers,
    maxApplications: inAll,
    maxApplicationsPerUser: perUser,
    userLimit: minimumUserPercent,
    userLimitFactor: Number.isFinite(userLimitFactor) ? userLimitFactor : -1,
    users: { user: unlessEmpty([...users.values()].map((user) => userJson(policy, account, user))) },
    configuredMaxAMResourceLimit: masterShare,
    AMResourceLimit: resourceJson(policy.limits.onMasters(account)),
    usedAMResource: resourceJson(masters),
    ...preemptionOf(policy, account),
    defaultPriority,
    defaultApplicationLifetime: inSeconds(defaultLifetimeMs),
    maxApplicationLifetime: inSeconds(maximumLifetimeMs),
  };
}

function userJson({ limits, rulebook }: CapacityPolicy, account: Account, user: UserAccount): object {
  const { queue } = account;
  const inactive = [...queue.inactive].filter((claimant) => claimant.user === user.name).length;
  return {
    username: user.name,
    userWeight: rulebook.of(queue).userWeights.get(user.name) ?? 1,
    isActive: user.askingClaims > 0,
    resourcesUsed: resourceJson(user.used),
    AMResourceUsed: resourceJson(user.masters),
    userResourceLimit: resourceJson(limits.onUser(account, user)),
    numActiveApplications: (queue.applicationsByUser.get(user.name) ?? 0) - inactive,
    numPendingApplications: inactive,
  };
}

/** In each partition that the queue may use. */
function accountsOf({ scheduler: { partitions, policy } }: Context, queue: Queue): Account[] {
  return [...partitions.values()]
    .filter(({ label }) => policy.mayUseLabel(queue, label))
    .map((partition) => queue.accountIn(partition));
}

function capacitiesJson(policy: CapacityPolicy, account: Account): object {
  const { guarantee, maximum } = policy.standing(account);
  return {
    partitionName: account.partition.label,
    ...relativeJson(policy, account),
    ...absoluteJson(policy, account),
    effectiveMinResource: resourceJson(guarantee),
    effectiveMaxResource: resourceJson(maximum),
  };
}

function usageJson({ rulebook, limits }: CapacityPolicy, account: Account): object {
  return {
    partitionName: account.partition.label,
    used: resourceJson(account.used),
    reserved: resourceJson(account.reserved),
    pending: resourceJson(pendingIn(account)),
    ...(rulebook.of(account.queue).leaf && {
      amUsed: resourceJson(account.masters),
      amLimit: resourceJson(limits.onMasters(account)),
    }),
  };
}

function relativeJson(policy: CapacityPolicy, account: Account): object {
  const { capacity, maximumCapacity, currentCapacity } = capacitiesOf(policy, account);
  return {
    capacity: percent(capacity),
    maxCapacity: percent(maximumCapacity),
    usedCapacity: percent(currentCapacity),
    weight: weightOf(policy.rulebook.of(account.queue), account.partition.label),
  };
}

function absoluteJson(policy: CapacityPolicy, account: Account): object {
  const { guaranteedShare, maximumShare } = policy.standing(account);
  return {
    absoluteCapacity: percent(guaranteedShare),
    absoluteMaxCapacity: percent(maximumShare),
    absoluteUsedCapacity: percent(policy.calculator.share(account.used, account.partition.total)),
  };
}

/** To the precision of a Java float, so that 30% is 30 and not 30.000000000000004. */
function percent(share: number): number {
  return Number((100 * share).toPrecision(7));
}
