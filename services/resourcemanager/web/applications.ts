import { formatAddress } from '../../../shared/host/address.ts';
import { ANY_LOCATION } from '../../../shared/protocol/yarn/records.ts';
import { parseApplicationId } from '../../../shared/yarn/ids.ts';
import { APPLICATION_STATES, plainName } from '../../../shared/yarn/names.ts';
import { admits, passes } from '../application-filter.ts';
import type { Application } from '../applications/application.ts';
import {
  diagnosticsOf,
  lifetimeOf,
  logStatusOf,
  progressOf,
  publicState,
  queuePath,
  usageOf,
} from '../reports.ts';
import type { Endpoints, Exchange } from './endpoint.ts';
import { BadRequestException, NotFoundException } from './failure.ts';
import { filterIn, oneOf, statesIn, wordsIn } from './input.ts';
import { resourceJson, unlessEmpty } from './resources.ts';

const FINAL_STATUSES = ['UNDEFINED', 'SUCCEEDED', 'FAILED', 'KILLED', 'ENDED'];
const DESELECTABLE = [
  'resourceRequests',
  'timeouts',
  'appNodeLabelExpression',
  'amNodeLabelExpression',
  'resourceInfo',
];

export const applicationEndpoints: Endpoints = {
  'GET /apps'(exchange) {
    const { manager, query } = exchange;
    const { queues, policy } = manager.context.scheduler;
    const filter = filterIn(query);
    const unknown = filter.queues?.find((name) => queues.named(name).length === 0);
    // The FairScheduler's queues come and go.
    if (unknown !== undefined && policy.name === 'CapacityScheduler')
      throw BadRequestException(`Unknown queue: ${unknown}`);
    const statuses = wordsIn(query, 'finalStatus').map((word) => oneOf(FINAL_STATUSES, word, 'finalStatus'));
    const toJson = viewOf(exchange);
    const found = manager.applications
      .all()
      .filter((each) => passes(each, filter) && admits(statuses, [plainName(each.finalStatus)]));
    return { apps: { app: unlessEmpty(found.slice(0, filter.limit).map(toJson)) } };
  },

  'GET /appstatistics'({ manager, query }) {
    const types = new Set(wordsIn(query, 'applicationTypes').map((type) => type.toLowerCase()));
    if (types.size > 1) {
      throw BadRequestException(
        `# of applicationTypes = ${types.size}, we temporarily support at most one applicationType`,
      );
    }
    const [type = '*'] = types;
    const ofType = manager.applications
      .all()
      .filter((each) => type === '*' || passes(each, { types: [type] }));
    const states = APPLICATION_STATES.filter((state) => admits(statesIn(query), [state]));
    const statItem = states.map((state) => ({
      state,
      type,
      count: ofType.filter((each) => publicState(each) === state).length,
    }));
    return { appStatInfo: { statItem } };
  },

  'GET /apps/:app': (exchange) => ({ app: viewOf(exchange)(applicationIn(exchange)) }),
  'GET /apps/:app/state': (exchange) => ({ state: publicState(applicationIn(exchange)) }),
  'GET /apps/:app/queue': (exchange) => ({ queue: queuePath(applicationIn(exchange)) }),
  'GET /apps/:app/priority': (exchange) => ({ priority: applicationIn(exchange).priority }),
  'GET /apps/:app/timeouts': (exchange) => ({
    timeouts: { timeout: [timeoutJson(exchange, applicationIn(exchange))] },
  }),

  'GET /apps/:app/timeouts/:type'(exchange) {
    oneOf(['LIFETIME'], exchange.part('type'), 'application-timeout type');
    return { timeout: timeoutJson(exchange, applicationIn(exchange)) };
  },
};

export function applicationIn({ manager, part }: Exchange): Application {
  const application = manager.applications.find(parseApplicationId(part('app')));
  if (application !== undefined) return application;
  throw NotFoundException(`app with id: ${part('app')} not found`);
}

export function timeoutJson({ manager }: Exchange, application: Application): object {
  const { expiry, remainingSeconds } = lifetimeOf(manager.context, application);
  return { type: 'LIFETIME', expiryTime: expiry, remainingTimeInSeconds: remainingSeconds };
}

/** Shows an application without the fields that the request deselects, or that its user may not see. */
function viewOf(exchange: Exchange): (application: Application) => object {
  const { manager, query, user } = exchange;
  const deselected = wordsIn(query, 'deSelects').map((word) => [
    oneOf(DESELECTABLE, word, 'deSelects string'),
    undefined,
  ]);
  return (application) => ({
    ...outlineOf(exchange, application),
    ...(manager.context.access.mayView(user, application) && detailsOf(exchange, application)),
    ...Object.fromEntries(deselected),
  });
}

function outlineOf(exchange: Exchange, application: Application): object {
  const { id, user, spec, masterRequests } = application.submission;
  const { key, finalStatus, priority, submittedWallMs, finishedWallMs, attempts } = application;
  return {
    id: key,
    user,
    name: spec.applicationName,
    queue: queuePath(application),
    state: publicState(application),
    finalStatus: plainName(finalStatus),
    progress: 100 * progressOf(application),
    clusterId: id.clusterTimestamp,
    applicationType: spec.applicationType,
    applicationTags: spec.applicationTags.join(','),
    priority,
    startedTime: submittedWallMs,
    launchTime: attempts[0]?.launchedWallMs ?? 0,
    finishedTime: finishedWallMs,
    elapsedTime: (finishedWallMs || exchange.manager.context.host.clock.wallMs()) - submittedWallMs,
    unmanagedApplication: spec.unmanagedAm,
    appNodeLabelExpression: spec.nodeLabelExpression ?? '',
    amNodeLabelExpression: masterRequests[0]?.label,
    timeouts: { timeout: [timeoutJson(exchange, application)] },
  };
}

function detailsOf({ manager: { context } }: Exchange, application: Application): object {
  const { attempt, finishedWallMs, isOver, preempted } = application;
  const { host, rpcPort = -1, trackingUrl } = attempt?.master ?? {};
  const container = attempt?.masterContainer;
  const usage = usageOf(context, application);
  // As in Hadoop, what is over holds -1 of everything.
  const held = (amount = 0): number => (isOver ? -1 : amount);
  return {
    diagnostics: diagnosticsOf(application, context.scheduler),
    trackingUI: trackingUrl ? (finishedWallMs ? 'History' : 'ApplicationMaster') : 'UNASSIGNED',
    trackingUrl: trackingUrl || undefined,
    amRPCAddress: host && rpcPort > 0 ? formatAddress({ host, port: rpcPort }) : undefined,
    amHostHttpAddress: container?.nodeHttpAddress,
    masterNodeId: container ? formatAddress(container.nodeId) : '',
    allocatedMB: held(usage.usedResources?.memoryMb),
    allocatedVCores: held(usage.usedResources?.vcores),
    reservedMB: held(usage.reservedResources?.memoryMb),
    reservedVCores: held(usage.reservedResources?.vcores),
    runningContainers: held(usage.numUsedContainers),
    queueUsagePercentage: usage.queueUsagePercent,
    clusterUsagePercentage: usage.clusterUsagePercent,
    memorySeconds: usage.memorySeconds,
    vcoreSeconds: usage.vcoreSeconds,
    resourceSecondsMap: { entry: usage.resourceSeconds },
    preemptedResourceMB: preempted.memoryMb,
    preemptedResourceVCores: preempted.vcores,
    numAMContainerPreempted: preempted.masters,
    numNonAMContainerPreempted: preempted.others,
    preemptedMemorySeconds: usage.preemptedMemorySeconds,
    preemptedVcoreSeconds: usage.preemptedVcoreSeconds,
    logAggregationStatus: plainName(logStatusOf(context, application)),
    resourceRequests: unlessEmpty(requestsOf(application)),
  };
}

function requestsOf({ claimant }: Application): object[] {
  return [...(claimant?.claims.values() ?? [])].flatMap(({ asks, partition }) =>
    asks.inOrder.map((ask) => ({
      priority: ask.priority,
      allocationRequestId: ask.requestId,
      resourceName: ANY_LOCATION,
      capability: resourceJson(ask.size),
      numContainers: ask.count,
      relaxLocality: ask.acceptsAnyNode,
      nodeLabelExpression: partition.label,
    })),
  );
}
