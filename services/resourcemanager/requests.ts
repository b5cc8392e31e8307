import {
  InvalidLabelResourceRequestException,
  InvalidResourceRequestException,
  present,
} from '../../shared/protocol/yarn/exceptions.ts';
import {
  ANY_LOCATION,
  type ApplicationSubmissionContext,
  type Resource,
  type ResourceRequest,
} from '../../shared/protocol/yarn/records.ts';
import type { RequestRow } from './scheduler/ask.ts';
import { NO_LABEL } from './scheduler/partition.ts';
import { roundUp } from './scheduler/resources.ts';
import type { ResourceManagerSettings } from './settings.ts';

export function maximumSize({ maximumMb, maximumVcores }: ResourceManagerSettings): Resource {
  return { memoryMb: maximumMb, vcores: maximumVcores };
}

/** Refuses a request that could never be met, and rounds the size of any other. */
export function checkedRequest(request: ResourceRequest, settings: ResourceManagerSettings): RequestRow {
  refuseLabel(request.nodeLabelExpression);
  return {
    priority: request.priority?.priority ?? 0,
    requestId: request.allocationRequestId,
    location: request.resourceName,
    size: checkedSize(present(request.capability, 'the size of a request'), settings),
    count: Math.max(request.numContainers, 0),
    relaxLocality: request.relaxLocality,
    label: NO_LABEL,
  };
}

/** The ask for the ApplicationMaster's container. Spark gives only a size, and MapReduce only requests. */
export function masterRequests(
  submission: ApplicationSubmissionContext,
  settings: ResourceManagerSettings,
): RequestRow[] {
  refuseLabel(submission.nodeLabelExpression);
  const given = submission.amContainerResourceRequests.map((request) => checkedRequest(request, settings));
  const total = given.filter(({ location }) => location === ANY_LOCATION);
  if (given.length > 0 && total.length !== 1) {
    throw InvalidResourceRequestException(
      'Invalid resource request, exactly one ResourceRequest for the AM must be for *',
    );
  }
  const size =
    total[0]?.size ?? checkedSize(present(submission.resource, "the ApplicationMaster's size"), settings);
  const places = given.length > 0 ? given : [{ location: ANY_LOCATION, relaxLocality: true }];
  return places.map(({ location, relaxLocality }) => ({
    priority: 0,
    requestId: -1,
    location,
    size,
    count: 1,
    label: NO_LABEL,
    relaxLocality,
  }));
}

function checkedSize({ memoryMb, vcores }: Resource, settings: ResourceManagerSettings): Resource {
  const { minimumMb, maximumMb, minimumVcores, maximumVcores } = settings;
  checkAmount('memory-mb', memoryMb, maximumMb, 'yarn.scheduler.maximum-allocation-mb');
  checkAmount('vcores', vcores, maximumVcores, 'yarn.scheduler.maximum-allocation-vcores');
  return {
    memoryMb: Math.min(roundUp(Math.max(memoryMb, minimumMb), minimumMb), maximumMb),
    vcores: Math.max(vcores, minimumVcores),
  };
}

function checkAmount(type: string, amount: number, maximum: number, key: string): void {
  if (amount >= 0 && amount <= maximum) return;
  const fault =
    amount < 0 ? 'less than 0!' : `greater than maximum allowed allocation, which ${key} sets at ${maximum}.`;
  throw InvalidResourceRequestException(
    `Invalid resource request! Cannot allocate containers as requested resource is ${fault} Requested resource type=[${type}], requested amount=${amount}`,
  );
}

function refuseLabel(label: string | undefined): void {
  if (!label?.trim()) return;
  throw InvalidLabelResourceRequestException(
    `Invalid resource request, node label not enabled but request contains label expression: ${label}`,
  );
}
