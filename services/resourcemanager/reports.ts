// The ResourceManager's state, in the words of Hadoop's client protocol.
import type { Decoded, Encodable } from '../../shared/protocol/schema.ts';
import type { Resource } from '../../shared/protocol/yarn/records.ts';
import type {
  ApplicationReport,
  ApplicationState,
  AttemptReport,
  ClusterMetrics,
  ContainerReport,
  NodeReport,
  ResourceUsageReport,
} from '../../shared/protocol/yarn/reports.ts';
import { formatExpiry } from '../../shared/yarn/expiry.ts';
import { DEFAULT_PARTITION } from '../../shared/yarn/names.ts';
import type { Application } from './applications/application.ts';
import type { Attempt } from './applications/attempt.ts';
import type { ClusterNode } from './cluster-node.ts';
import type { LiveContainer } from './containers.ts';
import type { Context } from './context.ts';
import { explain } from './explain.ts';
import { plus, Usage } from './scheduler/resources.ts';
import type { Scheduler } from './scheduler/scheduler.ts';

type UsageReport = Decoded<typeof ResourceUsageReport>;

const LIFETIME = 'APP_TIMEOUT_LIFETIME' as const;
const LABEL_NOT_SET = '<Not set>';
const WITHHELD = {
  diagnostics: 'N/A',
  host: 'N/A',
  rpcPort: -1,
  trackingUrl: 'N/A',
  originalTrackingUrl: 'N/A',
};

export function publicState({ state }: Application): ApplicationState {
  return state === 'FINISHING' ? 'FINISHED' : state;
}

export function queuePath(application: Application): string {
  return application.queuePath;
}

/** For an application that waits, why. */
export function diagnosticsOf(application: Application, scheduler: Scheduler): string {
  return explain(application, scheduler) ?? application.diagnostics;
}

/** A viewer whom its access list leaves out learns little more than its name and state. */
export function applicationReport(
  context: Context,
  application: Application,
  viewer: string,
): Encodable<typeof ApplicationReport> {
  const { attempt, submission } = application;
  const { id, user, spec, masterRequests } = submission;
  const outline = {
    applicationId: id,
    user,
    queue: queuePath(application),
    name: spec.applicationName,
    applicationType: spec.applicationType,
    applicationTags: spec.applicationTags,
    unmanaged: spec.unmanagedAm,
    priority: { priority: application.priority },
    label:
      spec.nodeLabelExpression === undefined
        ? LABEL_NOT_SET
        : spec.nodeLabelExpression.trim() || DEFAULT_PARTITION,
    masterLabel: masterRequests[0] && (masterRequests[0].label || DEFAULT_PARTITION),
    state: publicState(application),
    finalStatus: application.finalStatus,
    submitTimeMs: application.submittedWallMs,
    startTimeMs: application.submittedWallMs,
    launchTimeMs: application.attempts[0]?.launchedWallMs,
    finishTimeMs: application.finishedWallMs,
    timeouts: [{ type: LIFETIME, timeout: { type: LIFETIME, ...lifetimeOf(context, application) } }],
  };
  if (!context.access.mayView(viewer, application)) return { ...outline, ...WITHHELD };

  const trackingUrl = attempt?.master.trackingUrl || 'N/A';
  const awaitsViewer = spec.unmanagedAm && attempt?.state === 'LAUNCHED' && viewer === user;
  return {
    ...outline,
    currentAttemptId: attempt?.id,
    diagnostics: diagnosticsOf(application, context.scheduler),
    progress: progressOf(application),
    host: attempt?.master.host ?? 'N/A',
    rpcPort: attempt?.master.rpcPort ?? -1,
    trackingUrl,
    originalTrackingUrl: trackingUrl,
    resourceUsage: usageOf(context, application),
    logAggregation: logStatusOf(context, application),
    amRmToken: awaitsViewer ? context.tokens.issueAmRmToken(attempt.id) : undefined,
  };
}

export function logStatusOf(
  { settings }: Context,
  { logs, isOver }: Application,
): ApplicationReport['logAggregation'] {
  return settings.aggregatesLogs ? logs.status(isOver) : 'LOG_DISABLED';
}

/** From 0 to 1. */
export function progressOf({ isOver, attempt }: Application): number {
  return isOver ? 1 : (attempt?.progress ?? 0);
}

export function lifetimeOf(
  { host }: Context,
  { expiresWallMs, isOver }: Application,
): Readonly<{ expiry: string; remainingSeconds: number }> {
  if (expiresWallMs === undefined) return { expiry: 'UNLIMITED', remainingSeconds: -1 };
  const remainingMs = isOver ? 0 : Math.max(expiresWallMs - host.clock.wallMs(), 0);
  return { expiry: formatExpiry(expiresWallMs), remainingSeconds: Math.floor(remainingMs / 1000) };
}

export function usageOf({ scheduler }: Context, { claimant, consumed, preempted }: Application): UsageReport {
  const used = claimant?.used ?? new Usage();
  const reserved = new Usage();
  for (const { size } of claimant ? scheduler.reservations.heldBy(claimant) : []) reserved.add(size, 1);
  const percentOf = (whole: Resource): number => 100 * scheduler.policy.calculator.share(used, whole);
  return {
    numUsedContainers: used.containers,
    numReservedContainers: reserved.containers,
    usedResources: used.resource,
    reservedResources: reserved.resource,
    neededResources: plus(used, reserved),
    queueUsagePercent: claimant ? percentOf(scheduler.policy.standing(claimant.home.account).guarantee) : 0,
    clusterUsagePercent: percentOf(scheduler.total),
    memorySeconds: Math.floor(consumed.memoryMbSeconds),
    vcoreSeconds: Math.floor(consumed.vcoreSeconds),
    resourceSeconds: secondsByType(consumed),
    preemptedMemorySeconds: Math.floor(preempted.memoryMbSeconds),
    preemptedVcoreSeconds: Math.floor(preempted.vcoreSeconds),
    preemptedResourceSeconds: secondsByType(preempted),
  };
}

function secondsByType({
  memoryMbSeconds,
  vcoreSeconds,
}: Application['consumed']): UsageReport['resourceSeconds'] {
  return [
    { key: 'memory-mb', value: Math.floor(memoryMbSeconds) },
    { key: 'vcores', value: Math.floor(vcoreSeconds) },
  ];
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
    containersUtilization: node.containersUtilization,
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
