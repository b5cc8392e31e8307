import {
  InvalidLabelResourceRequestException,
  InvalidResourceRequestException,
  present,
} from '../../shared/protocol/yarn/exceptions.ts';
import {
  ANY_LOCATION,
  type ApplicationSubmissionContext,
  type ResourceRequest,
} from '../../shared/protocol/yarn/records.ts';
import type { Context } from './context.ts';
import type { RequestRow } from './scheduler/ask.ts';
import { NO_LABEL } from './scheduler/partition.ts';
import type { Queue } from './scheduler/queue.ts';

/** Who asks. An application that no queue takes has no leaf. */
type Asker = Readonly<{ spec: ApplicationSubmissionContext; leaf: Queue | undefined }>;

/** Refuses a request that could never be met, and rounds the size of any other. */
export function checkedRequest(context: Context, asker: Asker, request: ResourceRequest): RequestRow {
  return {
    priority: request.priority?.priority ?? 0,
    requestId: request.allocationRequestId,
    location: request.resourceName,
    size: context.sizes.checked(present(request.capability, 'the size of a request'), asker.leaf),
    count: Math.max(request.numContainers, 0),
    relaxLocality: request.relaxLocality,
    label: checkedLabel(context, asker, request),
  };
}

/** The ask for the ApplicationMaster's container. Spark gives only a size, and MapReduce only requests. */
export function masterRequests(context: Context, asker: Asker): RequestRow[] {
  const given = givenMasterRequests(asker.spec);
  const [total, ...rivals] = given.filter(({ resourceName }) => resourceName === ANY_LOCATION);
  if (total === undefined) throw invalid(`no resource request specified with ${ANY_LOCATION}`);
  if (rivals.length > 0) throw invalid(`only one resource request with ${ANY_LOCATION} is allowed`);
  return [total, ...given.filter((request) => request !== total)].map((request) =>
    checkedRequest(context, asker, {
      ...request,
      capability: total.capability,
      numContainers: 1,
      priority: undefined,
      allocationRequestId: -1,
      nodeLabelExpression: request.nodeLabelExpression || undefined,
    }),
  );
}

function givenMasterRequests({
  amContainerResourceRequests,
  resource,
}: ApplicationSubmissionContext): ResourceRequest[] {
  if (amContainerResourceRequests.length > 0) return amContainerResourceRequests;
  if (resource === undefined) throw invalid('no resources requested');
  return [
    {
      resourceName: ANY_LOCATION,
      capability: resource,
      numContainers: 1,
      relaxLocality: true,
      allocationRequestId: -1,
    },
  ];
}

/** The request's own label, or else its application's, or else its queue's. */
function checkedLabel(
  { scheduler: { policy }, labels }: Context,
  { spec, leaf }: Asker,
  { resourceName, nodeLabelExpression }: ResourceRequest,
): string {
  const fallback =
    resourceName === ANY_LOCATION
      ? (spec.nodeLabelExpression ?? (leaf && policy.terms(leaf).defaultLabel))
      : undefined;
  const label = (nodeLabelExpression ?? fallback ?? NO_LABEL).trim();
  if (label === NO_LABEL) return label;
  const refuse = (fault: string): never => {
    throw InvalidLabelResourceRequestException(
      `Invalid resource request, queue=${leaf?.path ?? spec.queue} ${fault}`,
    );
  };
  if (resourceName !== ANY_LOCATION)
    refuse(`specified node label expression in a resource request has resource name = ${resourceName}`);
  if (label.includes('&&'))
    refuse(`specified more than one node label in a node label expression, node label expression = ${label}`);
  if (leaf !== undefined && !policy.mayUseLabel(leaf, label)) {
    refuse(
      `doesn't have permission to access all labels in resource request. labelExpression of resource request=${label}`,
    );
  }
  if (labels.has(label)) return label;
  throw InvalidLabelResourceRequestException(
    `Invalid label resource request, cluster do not contain , label= ${label}`,
  );
}

function invalid(fault: string): Error {
  return InvalidResourceRequestException(`Invalid resource request, ${fault}`);
}
