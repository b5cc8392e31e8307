// The ResourceManager's state, in the words of Hadoop's client protocol.
import type { Decoded, Encodable } from '../../shared/protocol/schema.ts';
import type {
  ApplicationReport,
  ApplicationState,
  AttemptReport,
  ClusterMetrics,
  ContainerReport,
  EncodableQueueInfo,
  NodeReport,
} from '../../shared/protocol/yarn/reports.ts';
import type { Application } from './applications/application.ts';
import type { Attempt } from './applications/attempt.ts';
import type { ClusterNode } from './cluster-node.ts';
import type { LiveContainer } from './containers.ts';
import type { Context } from './context.ts';
import { explain } from './explain.ts';
import { fraction } from './scheduler/calculator.ts';
import type { Queue } from './scheduler/queue.ts';
import { NO_RESOURCES, Usage } from './scheduler/resources.ts';
import type { Scheduler } from './scheduler/scheduler.ts';

export function publicState({ state }: Application): ApplicationState {
  return state === 'FINISHING' ? 'FINISHED' : state;
}

export function queuePath({ queue, submission }: Application): string {
  return queue?.path ?? submission.spec.queue;
}

/** For an application that waits, why. */
export function diagnosticsOf(application: Application, scheduler: Scheduler): string {
  return explain(application, scheduler) ?? application.diagnostics;
}

export function applicationReport(
  { scheduler, tokens }: Context,
  application: Application,
  viewer: string,
): Encodable<typeof ApplicationReport> {
  const { attempt, submission } = application;
  const { id, user, spec } = submission;
  const used = attempt?.claimant.used ?? new Usage();
  const trackingUrl = attempt?.master.trackingUrl || 'N/A';
  const awaitsViewer = spec.unmanagedAm && attempt?.state === 'LAUNCHED' && viewer === user;
  return {
    applicationId: id,
    currentAttemptId: attempt?.id,
    user,
    queue: queuePath(application),
    name: spec.applicationName,
    applicationType: spec.applicationType,
    applicationTags: spec.applicationTags,
    unmanaged: spec.unmanagedAm,
    priority: { priority: 0 },
    state: publicState(application),
    finalStatus: application.finalStatus,
    diagnostics: diagnosticsOf(application, scheduler),
    progress: application.isOver ? 1 : attempt?.progress,
    host: attempt?.master.host ?? 'N/A',
    rpcPort: attempt?.master.rpcPort ?? -1,
    trackingUrl,
    originalTrackingUrl: trackingUrl,
    submitTimeMs: application.submittedWallMs,
    startTimeMs: application.submittedWallMs,
    launchTimeMs: application.attempts[0]?.launchedWallMs,
    finishTimeMs: application.finishedWallMs,
    resourceUsage: {
      numUsedContainers: used.containers,
      usedResources: used,
      reservedResources: NO_RESOURCES,
      neededResources: used,
    },
    amRmToken: awaitsViewer ? tokens.issueAmRmToken(attempt.id) : undefined,
  };
}

export function attemptReport(attempt: Attempt): Encodable<typeof AttemptReport> {
  return {
    ...attempt.master,
    attemptId: attempt.id,
    state: `APP_ATTEMPT_${attempt.state}`,
    originalTrackingUrl: attempt.master.trackingUrl,
    diagnostics: attempt.diagnostics,
    amContainerId: attempt.masterContainerId,
    startTimeMs: attempt.startedWallMs,
    finishTimeMs: attempt.finishedWallMs,
  };
}

export function containerReport({
  id,
  node,
  grant,
  createdWallMs,
}: LiveContainer): Encodable<typeof ContainerReport> {
  return {
    containerId: id,
    nodeId: node.nodeId,
    nodeHttpAddress: `http://${node.httpAddress}`,
    resource: grant.size,
    priority: { priority: grant.priority },
    creationTimeMs: createdWallMs,
    state: 'C_RUNNING',
  };
}

export function nodeReport(node: ClusterNode): NodeReport {
  return {
    nodeId: node.nodeId,
    httpAddress: node.httpAddress,
    rack: node.rack,
    labels: node.label ? [node.label] : [],
    state: `NS_${node.state}`,
    capability: node.capability,
    used: node.used.resource,
    numContainers: node.used.containers,
    healthReport: node.lostBecause === undefined ? '' : `Lost, because ${node.lostBecause}`,
    lastHealthReportTimeMs: node.lastHeardWallMs,
  };
}

export function countNodes(nodes: readonly ClusterNode[]): Decoded<typeof ClusterMetrics> {
  const count = (wanted: string): number => nodes.filter(({ state }) => state === wanted).length;
  return {
    numNodeManagers: nodes.filter(({ isInService }) => isInService).length,
    numActiveNodeManagers: count('RUNNING'),
    numDecommissioningNodeManagers: count('DECOMMISSIONING'),
    numDecommissionedNodeManagers: count('DECOMMISSIONED'),
    numLostNodeManagers: count('LOST'),
    numUnhealthyNodeManagers: count('UNHEALTHY'),
    numRebootedNodeManagers: count('REBOOTED'),
    numShutdownNodeManagers: count('SHUTDOWN'),
  };
}

/** With `depth` levels of the queues below it. */
export function queueInfo(scheduler: Scheduler, queue: Queue, depth: number): EncodableQueueInfo {
  const account = queue.accountIn(scheduler.unlabelled);
  const own = scheduler.policy.standing(account);
  const parent = scheduler.policy.standing(account.parent ?? account);
  const { share } = scheduler.policy.calculator;
  return {
    name: queue.name,
    path: queue.path,
    state: own.stopped ? 'Q_STOPPED' : 'Q_RUNNING',
    capacity: fraction(own.guaranteedShare, parent.guaranteedShare),
    maximumCapacity: fraction(own.maximumShare, parent.maximumShare),
    currentCapacity: share(account.used, own.guarantee),
    children: depth > 0 ? queue.children.map((child) => queueInfo(scheduler, child, depth - 1)) : [],
  };
}
