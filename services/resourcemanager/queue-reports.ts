// Queues, in the words of Hadoop's client protocol.
import type { Encodable } from '../../shared/protocol/schema.ts';
import type { EncodableQueueInfo, QueueStatistics } from '../../shared/protocol/yarn/reports.ts';
import { CapacityPolicy } from './capacity/policy.ts';
import type { QueueRules } from './capacity/rules.ts';
import { FairPolicy } from './fair/policy.ts';
import type { Account } from './scheduler/account.ts';
import { fraction } from './scheduler/calculator.ts';
import { NO_LABEL } from './scheduler/partition.ts';
import type { Policy } from './scheduler/policy.ts';
import type { Queue } from './scheduler/queue.ts';
import { Usage } from './scheduler/resources.ts';
import type { Scheduler } from './scheduler/scheduler.ts';

/** What Hadoop writes for a limit that is not set. */
export const MOST_INT = 2 ** 31 - 1;

/** With `depth` levels of the queues below it. */
export function queueInfo(scheduler: Scheduler, queue: Queue, depth: number): EncodableQueueInfo {
  const { policy, unlabelled } = scheduler;
  const account = queue.accountIn(unlabelled);
  return {
    schedulerType: policy.name,
    state: stateOf(policy, account),
    ...(policy instanceof FairPolicy && fairInfo(policy, account)),
    ...(policy instanceof CapacityPolicy && capacityInfo(policy, account)),
    statistics: statisticsOf(account),
    children: depth > 0 ? queue.children.map((child) => queueInfo(scheduler, child, depth - 1)) : [],
  };
}

function capacityInfo(policy: CapacityPolicy, account: Account): EncodableQueueInfo {
  const { queue } = account;
  const rules = policy.rulebook.of(queue);
  return {
    name: queue.name,
    path: queue.path,
    ...capacitiesOf(policy, account),
    weight: weightOf(rules, NO_LABEL),
    maxParallelApps: Math.min(rules.maxParallel, MOST_INT),
    accessibleLabels: rules.labels,
    defaultLabel: rules.terms.defaultLabel,
    ...preemptionOf(policy, account),
  };
}

/** -1 for a capacity that is not written as a weight. */
export function weightOf({ bounds }: QueueRules, label: string): number {
  const portion = bounds.get(label)?.capacity.memoryMb;
  return portion?.unit === 'weight' ? portion.amount : -1;
}

/** Containers are only ever preempted for another queue. */
export function preemptionOf({ preemption }: CapacityPolicy, account: Account): EncodableQueueInfo {
  return { preemptionDisabled: preemption?.isExempt(account) ?? true, intraQueuePreemptionDisabled: true };
}

function fairInfo(policy: FairPolicy, account: Account): EncodableQueueInfo {
  const { queue, held, reserved } = account;
  const { weight, minimum, maxRunning, preemption } = policy.queues.rulesOf(queue);
  const { guarantee, guaranteedShare, maximum } = policy.standing(account);
  const steady = policy.shares.steady(account);
  return {
    name: queue.path,
    weight,
    capacity: guaranteedShare,
    currentCapacity: fraction(held.memoryMb, guarantee.memoryMb),
    minimumMb: minimum.memoryMb,
    minimumVcores: minimum.vcores,
    maximumMb: maximum.memoryMb,
    maximumVcores: maximum.vcores,
    reservedMb: reserved.memoryMb,
    reservedVcores: reserved.vcores,
    steadyShareMb: steady.memoryMb,
    steadyShareVcores: steady.vcores,
    maxRunningApps: Math.min(maxRunning, MOST_INT),
    // Hadoop's FairScheduler sends the opposite of what the field is called.
    preemptionDisabled: preemption.preemptable,
  };
}

export function stateOf(policy: Policy, account: Account): 'Q_RUNNING' | 'Q_DRAINING' | 'Q_STOPPED' {
  if (!policy.standing(account).stopped) return 'Q_RUNNING';
  return account.queue.applications > 0 ? 'Q_DRAINING' : 'Q_STOPPED';
}

/** The guarantee and the maximum are fractions of the parent's, and the use is one of the guarantee. */
export function capacitiesOf(
  policy: Policy,
  account: Account,
): Readonly<{ capacity: number; maximumCapacity: number; currentCapacity: number }> {
  const own = policy.standing(account);
  const parent = policy.standing(account.parent ?? account);
  return {
    capacity: fraction(own.guaranteedShare, parent.guaranteedShare),
    maximumCapacity: fraction(own.maximumShare, parent.maximumShare),
    currentCapacity: policy.calculator.share(account.used, own.guarantee),
  };
}

/** What the applications here and below still ask for, those that have yet to start included. */
export function pendingIn({ queue, partition }: Account): Usage {
  const pending = new Usage();
  for (const claimant of queue.subtree().flatMap(({ claimants }) => [...claimants])) {
    for (const { size, count } of claimant.claims.get(partition)?.asks.inOrder ?? [])
      pending.add(size, count);
  }
  return pending;
}

function statisticsOf(account: Account): Encodable<typeof QueueStatistics> {
  const { queue, held, used, reserved, askingUsers } = account;
  const pending = pendingIn(account);
  return {
    appsRunning: queue.activeApplications,
    appsPending: queue.applications - queue.activeApplications,
    activeUsers: askingUsers,
    allocatedMB: held.memoryMb,
    pendingMB: pending.memoryMb,
    reservedMB: reserved.memoryMb,
    allocatedVirtualCores: held.vcores,
    pendingVirtualCores: pending.vcores,
    reservedVirtualCores: reserved.vcores,
    containersAllocated: used.containers - reserved.containers,
    containersPending: pending.containers,
    containersReserved: reserved.containers,
  };
}
