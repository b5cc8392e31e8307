// The FairScheduler's queues. It knows nothing of labels, so the figures are those of the unlabelled nodes.
import type { Context } from '../context.ts';
import type { FairPolicy } from '../fair/policy.ts';
import { MOST_INT, pendingIn } from '../queue-reports.ts';
import type { Queue } from '../scheduler/queue.ts';
import { lesser, plus } from '../scheduler/resources.ts';
import { resourceJson } from './resources.ts';

export function fairSchedulerJson(context: Context, policy: FairPolicy): object {
  return { type: 'fairScheduler', rootQueue: queueJson(context, policy, context.scheduler.queues.root) };
}

function queueJson(context: Context, policy: FairPolicy, queue: Queue): object {
  const account = queue.accountIn(context.scheduler.unlabelled);
  const { held, used, reserved, runningMasters, partition } = account;
  const { minimum, maxRunning, sharing, preemption } = policy.queues.rulesOf(queue);
  const { guarantee, maximum } = policy.standing(account);
  const pending = pendingIn(account);
  const children = queue.children.map((child) => queueJson(context, policy, child));
  return {
    queueName: queue.path,
    schedulingPolicy: sharing === 'fair' ? sharing : sharing.toUpperCase(),
    preemptable: preemption.preemptable,
    maxApps: Math.min(maxRunning, MOST_INT),
    minResources: resourceJson(minimum),
    maxResources: resourceJson(maximum),
    usedResources: resourceJson(held),
    amUsedResources: resourceJson(runningMasters),
    reservedResources: resourceJson(reserved),
    demandResources: resourceJson(lesser(plus(held, pending), policy.queues.maximumOf(account))),
    fairResources: resourceJson(guarantee),
    steadyFairResources: resourceJson(policy.shares.steady(account)),
    clusterResources: resourceJson(partition.total),
    maxContainerAllocation: resourceJson(context.sizes.maximum(queue)),
    allocatedContainers: used.containers - reserved.containers,
    reservedContainers: reserved.containers,
    pendingContainers: pending.containers,
    childQueues: children.length > 0 ? { queue: children } : undefined,
    ...(policy.queues.takesApplications(queue) && leafJson(queue)),
  };
}

/** An application is pending until it has a container. */
function leafJson({ claimants }: Queue): object {
  const numActiveApps = [...claimants].filter(({ used }) => used.containers > 0).length;
  return {
    type: 'fairSchedulerLeafQueueInfo',
    numActiveApps,
    numPendingApps: claimants.size - numActiveApps,
  };
}
