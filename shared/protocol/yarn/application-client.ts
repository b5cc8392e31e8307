import { method, protocol } from '../protocol.ts';
import {
  bool,
  defaulted,
  enumeration,
  int64,
  message,
  optional,
  repeated,
  required,
  string,
} from '../schema.ts';
import { LabelsOfNode, NodeLabel, NodesOfLabel } from './labels.ts';
import {
  ApplicationAttemptId,
  ApplicationId,
  ApplicationSubmissionContext,
  ContainerId,
  Priority,
  Resource,
} from './records.ts';
import {
  ApplicationReport,
  ApplicationState,
  AttemptReport,
  ClusterMetrics,
  ContainerReport,
  NodeReport,
  NodeState,
  QueueInfo,
  QueueRights,
  TimeoutType,
} from './reports.ts';
import { ResourceType } from './resource-types.ts';
import { SignalContainer } from './signals.ts';

const Scope = enumeration('hadoop.yarn.ApplicationsRequestScopeProto', { ALL: 0, VIEWABLE: 1, OWN: 2 });

const Expiry = message('hadoop.yarn.ApplicationUpdateTimeoutMapProto', {
  type: optional(1, TimeoutType),
  /** A date and time. */
  expiry: defaulted(2, string, ''),
});

/** From clients to the ResourceManager, at `yarn.resourcemanager.address`. */
export const ApplicationClientProtocol = protocol('org.apache.hadoop.yarn.api.ApplicationClientProtocolPB', {
  getNewApplication: method(
    message('hadoop.yarn.GetNewApplicationRequestProto', {}),
    message('hadoop.yarn.GetNewApplicationResponseProto', {
      applicationId: optional(1, ApplicationId),
      maximumCapability: optional(2, Resource),
    }),
  ),
  /** Submitting the same id again succeeds, and changes nothing. */
  submitApplication: method(
    message('hadoop.yarn.SubmitApplicationRequestProto', {
      context: optional(1, ApplicationSubmissionContext),
    }),
    message('hadoop.yarn.SubmitApplicationResponseProto', {}),
  ),
  getApplicationReport: method(
    message('hadoop.yarn.GetApplicationReportRequestProto', { applicationId: optional(1, ApplicationId) }),
    message('hadoop.yarn.GetApplicationReportResponseProto', { report: optional(1, ApplicationReport) }),
  ),
  /** An empty filter lets everything through. */
  getApplications: method(
    message('hadoop.yarn.GetApplicationsRequestProto', {
      types: repeated(1, string),
      states: repeated(2, ApplicationState),
      users: repeated(3, string),
      queues: repeated(4, string),
      limit: optional(5, int64),
      startedFromMs: optional(6, int64),
      startedUntilMs: optional(7, int64),
      finishedFromMs: optional(8, int64),
      finishedUntilMs: optional(9, int64),
      tags: repeated(10, string),
      scope: defaulted(11, Scope, 'ALL'),
      name: optional(12, string),
    }),
    message('hadoop.yarn.GetApplicationsResponseProto', { applications: repeated(1, ApplicationReport) }),
  ),
  /** Clients repeat it until `isKillCompleted`. */
  forceKillApplication: method(
    message('hadoop.yarn.KillApplicationRequestProto', {
      applicationId: optional(1, ApplicationId),
      diagnostics: optional(2, string),
    }),
    message('hadoop.yarn.KillApplicationResponseProto', { isKillCompleted: defaulted(1, bool, false) }),
  ),
  getApplicationAttemptReport: method(
    message('hadoop.yarn.GetApplicationAttemptReportRequestProto', {
      attemptId: optional(1, ApplicationAttemptId),
    }),
    message('hadoop.yarn.GetApplicationAttemptReportResponseProto', { report: optional(1, AttemptReport) }),
  ),
  getApplicationAttempts: method(
    message('hadoop.yarn.GetApplicationAttemptsRequestProto', { applicationId: optional(1, ApplicationId) }),
    message('hadoop.yarn.GetApplicationAttemptsResponseProto', { attempts: repeated(1, AttemptReport) }),
  ),
  getContainerReport: method(
    message('hadoop.yarn.GetContainerReportRequestProto', { containerId: optional(1, ContainerId) }),
    message('hadoop.yarn.GetContainerReportResponseProto', { report: optional(1, ContainerReport) }),
  ),
  getContainers: method(
    message('hadoop.yarn.GetContainersRequestProto', { attemptId: optional(1, ApplicationAttemptId) }),
    message('hadoop.yarn.GetContainersResponseProto', { containers: repeated(1, ContainerReport) }),
  ),
  getClusterMetrics: method(
    message('hadoop.yarn.GetClusterMetricsRequestProto', {}),
    message('hadoop.yarn.GetClusterMetricsResponseProto', { metrics: optional(1, ClusterMetrics) }),
  ),
  getClusterNodes: method(
    message('hadoop.yarn.GetClusterNodesRequestProto', { states: repeated(1, NodeState) }),
    message('hadoop.yarn.GetClusterNodesResponseProto', { nodes: repeated(1, NodeReport) }),
  ),
  getQueueInfo: method(
    message('hadoop.yarn.GetQueueInfoRequestProto', {
      queueName: defaulted(1, string, ''),
      includeApplications: defaulted(2, bool, false),
      includeChildQueues: defaulted(3, bool, false),
      recursive: defaulted(4, bool, false),
    }),
    message('hadoop.yarn.GetQueueInfoResponseProto', { queue: optional(1, QueueInfo) }),
  ),
  getQueueUserAcls: method(
    message('hadoop.yarn.GetQueueUserAclsInfoRequestProto', {}),
    message('hadoop.yarn.GetQueueUserAclsInfoResponseProto', { queues: repeated(1, QueueRights) }),
  ),
  getClusterNodeLabels: method(
    message('hadoop.yarn.GetClusterNodeLabelsRequestProto', {}),
    message('hadoop.yarn.GetClusterNodeLabelsResponseProto', { labels: repeated(2, NodeLabel) }),
  ),
  getNodeToLabels: method(
    message('hadoop.yarn.GetNodesToLabelsRequestProto', {}),
    message('hadoop.yarn.GetNodesToLabelsResponseProto', { nodes: repeated(1, LabelsOfNode) }),
  ),
  /** With no labels, all of them. */
  getLabelsToNodes: method(
    message('hadoop.yarn.GetLabelsToNodesRequestProto', { labels: repeated(1, string) }),
    message('hadoop.yarn.GetLabelsToNodesResponseProto', { labels: repeated(1, NodesOfLabel) }),
  ),
  moveApplicationAcrossQueues: method(
    message('hadoop.yarn.MoveApplicationAcrossQueuesRequestProto', {
      applicationId: required(1, ApplicationId),
      queue: required(2, string),
    }),
    message('hadoop.yarn.MoveApplicationAcrossQueuesResponseProto', {}),
  ),
  updateApplicationPriority: method(
    message('hadoop.yarn.UpdateApplicationPriorityRequestProto', {
      applicationId: required(1, ApplicationId),
      priority: required(2, Priority),
    }),
    message('hadoop.yarn.UpdateApplicationPriorityResponseProto', { priority: optional(1, Priority) }),
  ),
  updateApplicationTimeouts: method(
    message('hadoop.yarn.UpdateApplicationTimeoutsRequestProto', {
      applicationId: required(1, ApplicationId),
      timeouts: repeated(2, Expiry),
    }),
    message('hadoop.yarn.UpdateApplicationTimeoutsResponseProto', { timeouts: repeated(1, Expiry) }),
  ),
  failApplicationAttempt: method(
    message('hadoop.yarn.FailApplicationAttemptRequestProto', {
      attemptId: optional(1, ApplicationAttemptId),
    }),
    message('hadoop.yarn.FailApplicationAttemptResponseProto', {}),
  ),
  signalToContainer: method(SignalContainer, message('hadoop.yarn.SignalContainerResponseProto', {})),
  getResourceTypeInfo: method(
    message('hadoop.yarn.GetAllResourceTypeInfoRequestProto', {}),
    message('hadoop.yarn.GetAllResourceTypeInfoResponseProto', { types: repeated(1, ResourceType) }),
  ),
  getResourceProfiles: method(
    message('hadoop.yarn.GetAllResourceProfilesRequestProto', {}),
    message('hadoop.yarn.GetAllResourceProfilesResponseProto', {
      profiles: required(1, message('hadoop.yarn.ResourceProfilesProto', {})),
    }),
  ),
  getResourceProfile: method(
    message('hadoop.yarn.GetResourceProfileRequestProto', { profile: required(1, string) }),
    message('hadoop.yarn.GetResourceProfileResponseProto', { resource: required(1, Resource) }),
  ),
});
