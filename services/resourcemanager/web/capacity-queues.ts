// The CapacityScheduler's queues. Capacities are percentages, and are those of the unlabelled nodes unless by partition.
import { plainName } from '../../../shared/yarn/names.ts';
import type { Context } from '../context.ts';
import { capacitiesOf, pendingIn, stateOf } from '../queue-reports.ts';
import type { Account } from '../scheduler/account.ts';
import type { Policy } from '../scheduler/policy.ts';
import type { Queue } from '../scheduler/queue.ts';
import { resourceJson, unlessEmpty } from './resources.ts';

export function capacitySchedulerJson(context: Context): object {
  return { ...queueJson(context, context.scheduler.queues.root), type: 'capacityScheduler' };
}

function queueJson(context: Context, queue: Queue): object {
  const { policy, unlabelled, partitions } = context.scheduler;
  const account = queue.accountIn(unlabelled);
  const accounts = [...partitions.values()]
    .filter(({ label }) => policy.mayUseLabel(queue, label))
    .map((partition) => queue.accountIn(partition));
  const { guarantee, maximum } = policy.standing(account);
  const terms = policy.terms(queue);
  return {
    queueName: queue.name,
    queuePath: queue.path,
    queueType: queue.isLeaf ? 'leaf' : 'parent',
    state: plainName(stateOf(policy, account)),
    ...percentagesOf(policy, account),
    numApplications: queue.applications,
    resourcesUsed: resourceJson(account.used),
    allocatedContainers: account.used.containers - account.reserved.containers,
    reservedContainers: account.reserved.containers,
    pendingContainers: pendingIn(account).containers,
    minEffectiveCapacity: resourceJson(guarantee),
    maxEffectiveCapacity: resourceJson(maximum),
    maximumAllocation: resourceJson(context.sizes.maximum(queue)),
    defaultNodeLabelExpression: terms.defaultLabel || undefined,
    capacities: { queueCapacitiesByPartition: accounts.map((each) => capacitiesJson(policy, each)) },
    resources: { resourceUsagesByPartition: accounts.map(usageJson) },
    ...(queue.isLeaf
      ? leafJson(policy, account)
      : { queues: { queue: queue.children.map((child) => queueJson(context, child)) } }),
  };
}

function leafJson(policy: Policy, { queue, used, masters, users }: Account): object {
  const { defaultPriority, defaultLifetimeMs, maximumLifetimeMs } = policy.terms(queue);
  const inSeconds = (lifetimeMs?: number): number => (lifetimeMs === undefined ? -1 : lifetimeMs / 1000);
  const inactiveUsers = [...queue.inactive].map(({ user }) => user);
  const user = [...users.values()].map(({ name, used, masters, askingClaims }) => {
    const inactive = inactiveUsers.filter((each) => each === name).length;
    return {
      username: name,
      resourcesUsed: resourceJson(used),
      AMResourceUsed: resourceJson(masters),
      numActiveApplications: (queue.applicationsByUser.get(name) ?? 0) - inactive,
      numPendingApplications: inactive,
      isActive: askingClaims > 0,
    };
  });
  return {
    type: 'capacitySchedulerLeafQueueInfo',
    numActiveApplications: queue.activeApplications,
    numPendingApplications: queue.inactive.size,
    numContainers: used.containers,
    usedAMResource: resourceJson(masters),
    users: { user: unlessEmpty(user) },
    defaultPriority,
    defaultApplicationLifetime: inSeconds(defaultLifetimeMs),
    maxApplicationLifetime: inSeconds(maximumLifetimeMs),
  };
}

function percentagesOf(policy: Policy, account: Account): object {
  const { capacity, maximumCapacity, currentCapacity } = capacitiesOf(policy, account);
  const { guaranteedShare, maximumShare } = policy.standing(account);
  return {
    capacity: percent(capacity),
    maxCapacity: percent(maximumCapacity),
    usedCapacity: percent(currentCapacity),
    absoluteCapacity: percent(guaranteedShare),
    absoluteMaxCapacity: percent(maximumShare),
    absoluteUsedCapacity: percent(policy.calculator.share(account.used, account.partition.total)),
  };
}

function capacitiesJson(policy: Policy, account: Account): object {
  const { guarantee, maximum } = policy.standing(account);
  return {
    partitionName: account.partition.label,
    ...percentagesOf(policy, account),
    effectiveMinResource: resourceJson(guarantee),
    effectiveMaxResource: resourceJson(maximum),
  };
}

function usageJson(account: Account): object {
  return {
    partitionName: account.partition.label,
    used: resourceJson(account.used),
    reserved: resourceJson(account.reserved),
    pending: resourceJson(pendingIn(account)),
  };
}

/** To the precision of a Java float, so that 30% is 30 and not 30.000000000000004. */
function percent(share: number): number {
  return Number((100 * share).toPrecision(7));
}
