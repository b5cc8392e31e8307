// What the ResourceManager tells its clients about applications, nodes and queues.
import {
  bool,
  type Decoded,
  defaulted,
  type Encodable,
  enumeration,
  float,
  int32,
  int64,
  type Message,
  message,
  optional,
  recursive,
  repeated,
  required,
  string,
} from '../schema.ts';
import { Token } from '../security.ts';
import {
  ApplicationAttemptId,
  ApplicationId,
  ContainerId,
  ContainerState,
  FinalApplicationStatus,
  NodeId,
  Priority,
  Resource,
  TimeoutType,
} from './records.ts';

export { TimeoutType };

export const ApplicationState = enumeration('hadoop.yarn.YarnApplicationStateProto', {
  NEW: 1,
  NEW_SAVING: 2,
  SUBMITTED: 3,
  ACCEPTED: 4,
  RUNNING: 5,
  FINISHED: 6,
  FAILED: 7,
  KILLED: 8,
});
export type ApplicationState = Decoded<typeof ApplicationState>;

/** Keyed by the name of a resource type. */
const AmountEntry = message('hadoop.yarn.StringLongMapProto', {
  key: required(1, string),
  value: required(2, int64),
});

export const ResourceUsageReport = message('hadoop.yarn.ApplicationResourceUsageReportProto', {
  numUsedContainers: defaulted(1, int32, 0),
  numReservedContainers: defaulted(2, int32, 0),
  usedResources: optional(3, Resource),
  reservedResources: optional(4, Resource),
  neededResources: optional(5, Resource),
  memorySeconds: defaulted(6, int64, 0),
  vcoreSeconds: defaulted(7, int64, 0),
  queueUsagePercent: defaulted(8, float, 0),
  clusterUsagePercent: defaulted(9, float, 0),
  preemptedMemorySeconds: defaulted(10, int64, 0),
  preemptedVcoreSeconds: defaulted(11, int64, 0),
  /** Hadoop 3 reads these two, and Hadoop 2 the four sums above. */
  resourceSeconds: repeated(12, AmountEntry),
  preemptedResourceSeconds: repeated(13, AmountEntry),
});

export const LogAggregationStatus = enumeration('hadoop.yarn.LogAggregationStatusProto', {
  LOG_DISABLED: 1,
  LOG_NOT_START: 2,
  LOG_RUNNING: 3,
  LOG_SUCCEEDED: 4,
  LOG_FAILED: 5,
  LOG_TIME_OUT: 6,
  LOG_RUNNING_WITH_FAILURE: 7,
});

const Timeout = message('hadoop.yarn.ApplicationTimeoutProto', {
  type: required(1, TimeoutType),
  /** A date and time, or `UNLIMITED`. */
  expiry: defaulted(2, string, ''),
  remainingSeconds: defaulted(3, int64, 0),
});

const TimeoutEntry = message('hadoop.yarn.AppTimeoutsMapProto', {
  type: optional(1, TimeoutType),
  timeout: optional(2, Timeout),
});

export const ApplicationReport = message('hadoop.yarn.ApplicationReportProto', {
  applicationId: optional(1, ApplicationId),
  user: defaulted(2, string, ''),
  queue: defaulted(3, string, ''),
  name: defaulted(4, string, ''),
  /** Where the ApplicationMaster said that it listens: `N/A` and -1 until it registers. */
  host: defaulted(5, string, ''),
  rpcPort: defaulted(6, int32, 0),
  state: optional(8, ApplicationState),
  trackingUrl: defaulted(9, string, ''),
  diagnostics: defaulted(10, string, 'N/A'),
  startTimeMs: defaulted(11, int64, 0),
  finishTimeMs: defaulted(12, int64, 0),
  finalStatus: optional(13, FinalApplicationStatus),
  resourceUsage: optional(14, ResourceUsageReport),
  originalTrackingUrl: defaulted(15, string, ''),
  currentAttemptId: optional(16, ApplicationAttemptId),
  progress: defaulted(17, float, 0),
  applicationType: defaulted(18, string, ''),
  /** For the owner of an unmanaged ApplicationMaster that has yet to register. */
  amRmToken: optional(19, Token),
  applicationTags: repeated(20, string),
  logAggregation: optional(21, LogAggregationStatus),
  unmanaged: defaulted(22, bool, false),
  priority: optional(23, Priority),
  label: optional(24, string),
  masterLabel: optional(25, string),
  timeouts: repeated(26, TimeoutEntry),
  launchTimeMs: defaulted(27, int64, 0),
  submitTimeMs: defaulted(28, int64, 0),
  clusterId: optional(29, string),
});
export type ApplicationReport = Decoded<typeof ApplicationReport>;

export const AttemptState = enumeration('hadoop.yarn.YarnApplicationAttemptStateProto', {
  APP_ATTEMPT_NEW: 1,
  APP_ATTEMPT_SUBMITTED: 2,
  APP_ATTEMPT_SCHEDULED: 3,
  APP_ATTEMPT_ALLOCATED_SAVING: 4,
  APP_ATTEMPT_ALLOCATED: 5,
  APP_ATTEMPT_LAUNCHED: 6,
  APP_ATTEMPT_FAILED: 7,
  APP_ATTEMPT_RUNNING: 8,
  APP_ATTEMPT_FINISHING: 9,
  APP_ATTEMPT_FINISHED: 10,
  APP_ATTEMPT_KILLED: 11,
});

export const AttemptReport = message('hadoop.yarn.ApplicationAttemptReportProto', {
  attemptId: optional(1, ApplicationAttemptId),
  host: defaulted(2, string, ''),
  rpcPort: defaulted(3, int32, 0),
  trackingUrl: defaulted(4, string, ''),
  diagnostics: defaulted(5, string, 'N/A'),
  state: optional(6, AttemptState),
  amContainerId: optional(7, ContainerId),
  originalTrackingUrl: defaulted(8, string, ''),
  startTimeMs: defaulted(9, int64, 0),
  finishTimeMs: defaulted(10, int64, 0),
});
export type AttemptReport = Decoded<typeof AttemptReport>;

const ExecutionType = enumeration('hadoop.yarn.ExecutionTypeProto', { GUARANTEED: 1, OPPORTUNISTIC: 2 });

export const ContainerReport = message('hadoop.yarn.ContainerReportProto', {
  containerId: optional(1, ContainerId),
  resource: optional(2, Resource),
  nodeId: optional(3, NodeId),
  priority: optional(4, Priority),
  creationTimeMs: defaulted(5, int64, 0),
  finishTimeMs: defaulted(6, int64, 0),
  diagnostics: defaulted(7, string, 'N/A'),
  logUrl: optional(8, string),
  exitStatus: defaulted(9, int32, 0),
  state: optional(10, ContainerState),
  nodeHttpAddress: optional(11, string),
  executionType: defaulted(12, ExecutionType, 'GUARANTEED'),
  exposedPorts: optional(13, string),
});
export type ContainerReport = Decoded<typeof ContainerReport>;

export const NodeState = enumeration('hadoop.yarn.NodeStateProto', {
  NS_NEW: 1,
  NS_RUNNING: 2,
  NS_UNHEALTHY: 3,
  NS_DECOMMISSIONED: 4,
  NS_LOST: 5,
  NS_REBOOTED: 6,
  NS_DECOMMISSIONING: 7,
  NS_SHUTDOWN: 8,
});

export const NodeUpdateType = enumeration('hadoop.yarn.NodeUpdateTypeProto', {
  NODE_USABLE: 0,
  NODE_UNUSABLE: 1,
  NODE_DECOMMISSIONING: 2,
});

/** Measured, as opposed to allocated. */
export const Utilization = message('hadoop.yarn.ResourceUtilizationProto', {
  physicalMb: defaulted(1, int32, 0),
  virtualMb: defaulted(2, int32, 0),
  cores: defaulted(3, float, 0),
});
export type Utilization = Decoded<typeof Utilization>;

export const NodeReport = message('hadoop.yarn.NodeReportProto', {
  nodeId: optional(1, NodeId),
  httpAddress: defaulted(2, string, ''),
  rack: defaulted(3, string, ''),
  used: optional(4, Resource),
  capability: optional(5, Resource),
  numContainers: defaulted(6, int32, 0),
  state: optional(7, NodeState),
  healthReport: defaulted(8, string, ''),
  lastHealthReportTimeMs: defaulted(9, int64, 0),
  labels: repeated(10, string),
  containersUtilization: optional(11, Utilization),
  nodeUtilization: optional(12, Utilization),
  updateType: optional(14, NodeUpdateType),
});
export type NodeReport = Decoded<typeof NodeReport>;

export const ClusterMetrics = message('hadoop.yarn.YarnClusterMetricsProto', {
  numNodeManagers: defaulted(1, int32, 0),
  numDecommissionedNodeManagers: defaulted(2, int32, 0),
  numActiveNodeManagers: defaulted(3, int32, 0),
  numLostNodeManagers: defaulted(4, int32, 0),
  numUnhealthyNodeManagers: defaulted(5, int32, 0),
  numRebootedNodeManagers: defaulted(6, int32, 0),
  numDecommissioningNodeManagers: defaulted(7, int32, 0),
  numShutdownNodeManagers: defaulted(8, int32, 0),
});

export const QueueState = enumeration('hadoop.yarn.QueueStateProto', {
  Q_STOPPED: 1,
  Q_RUNNING: 2,
  Q_DRAINING: 3,
});

export const QueueAccess = enumeration('hadoop.yarn.QueueACLProto', {
  QACL_SUBMIT_APPLICATIONS: 1,
  QACL_ADMINISTER_QUEUE: 2,
});

export const QueueRights = message('hadoop.yarn.QueueUserACLInfoProto', {
  queueName: defaulted(1, string, ''),
  rights: repeated(2, QueueAccess),
});

export const QueueStatistics = message('hadoop.yarn.QueueStatisticsProto', {
  appsSubmitted: defaulted(1, int64, 0),
  appsRunning: defaulted(2, int64, 0),
  appsPending: defaulted(3, int64, 0),
  appsCompleted: defaulted(4, int64, 0),
  appsKilled: defaulted(5, int64, 0),
  appsFailed: defaulted(6, int64, 0),
  activeUsers: defaulted(7, int64, 0),
  availableMB: defaulted(8, int64, 0),
  allocatedMB: defaulted(9, int64, 0),
  pendingMB: defaulted(10, int64, 0),
  reservedMB: defaulted(11, int64, 0),
  availableVirtualCores: defaulted(12, int64, 0),
  allocatedVirtualCores: defaulted(13, int64, 0),
  pendingVirtualCores: defaulted(14, int64, 0),
  reservedVirtualCores: defaulted(15, int64, 0),
  containersAllocated: defaulted(16, int64, 0),
  containersPending: defaulted(17, int64, 0),
  containersReserved: defaulted(18, int64, 0),
});
export type QueueStatistics = Decoded<typeof QueueStatistics>;

const queueFields = {
  name: defaulted(1, string, ''),
  /** This and the next are fractions of the parent queue. */
  capacity: defaulted(2, float, 0),
  maximumCapacity: defaulted(3, float, 0),
  /** What is in use, as a fraction of the queue's guarantee. */
  currentCapacity: defaulted(4, float, 0),
  state: optional(5, QueueState),
  applications: repeated(7, ApplicationReport),
  accessibleLabels: repeated(8, string),
  defaultLabel: defaulted(9, string, ''),
  statistics: optional(10, QueueStatistics),
  /** The FairScheduler sends the opposite: whether the queue can be preempted. */
  preemptionDisabled: optional(11, bool),
  intraQueuePreemptionDisabled: optional(13, bool),
  weight: optional(14, float),
  path: defaulted(15, string, ''),
  maxParallelApps: optional(16, int32),
  schedulerType: optional(17, string),
  // The rest are the FairScheduler's.
  minimumVcores: defaulted(18, int32, 0),
  minimumMb: defaulted(19, int64, 0),
  maximumVcores: defaulted(20, int32, 0),
  maximumMb: defaulted(21, int64, 0),
  reservedVcores: defaulted(22, int32, 0),
  reservedMb: defaulted(23, int64, 0),
  steadyShareVcores: defaulted(24, int32, 0),
  steadyShareMb: defaulted(25, int64, 0),
  maxRunningApps: defaulted(27, int32, 0),
};
type ChildlessQueue = ReturnType<typeof message<typeof queueFields>>;
export type QueueInfo = Decoded<ChildlessQueue> & { readonly children: QueueInfo[] };
export type EncodableQueueInfo = Encodable<ChildlessQueue> & {
  readonly children?: readonly EncodableQueueInfo[];
};

const QUEUE_INFO = 'hadoop.yarn.QueueInfoProto';
export const QueueInfo: Message<QueueInfo, EncodableQueueInfo> = message(QUEUE_INFO, {
  ...queueFields,
  children: repeated(
    6,
    recursive(QUEUE_INFO, () => QueueInfo),
  ),
});
