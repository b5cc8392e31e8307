// The records that YARN's protocols share. Hadoop declares every field optional: scalars read as protobuf's
// zero value here, and `present` (exceptions.ts) refuses a request that lacks a message it needs.
import {
  bool,
  bytes,
  type Decoded,
  defaulted,
  enumeration,
  int32,
  int64,
  message,
  optional,
  repeated,
  string,
} from '../schema.ts';
import { Token } from '../security.ts';

export const ApplicationId = message('hadoop.yarn.ApplicationIdProto', {
  id: defaulted(1, int32, 0),
  clusterTimestamp: defaulted(2, int64, 0),
});
export type ApplicationId = Decoded<typeof ApplicationId>;

export const ApplicationAttemptId = message('hadoop.yarn.ApplicationAttemptIdProto', {
  applicationId: optional(1, ApplicationId),
  attemptId: defaulted(2, int32, 0),
});
export type ApplicationAttemptId = Decoded<typeof ApplicationAttemptId>;

export const ContainerId = message('hadoop.yarn.ContainerIdProto', {
  appAttemptId: optional(2, ApplicationAttemptId),
  id: defaulted(3, int64, 0),
});
export type ContainerId = Decoded<typeof ContainerId>;

export const NodeId = message('hadoop.yarn.NodeIdProto', {
  host: defaulted(1, string, ''),
  port: defaulted(2, int32, 0),
});
export type NodeId = Decoded<typeof NodeId>;

export const Resource = message('hadoop.yarn.ResourceProto', {
  memoryMb: defaulted(1, int64, 0),
  vcores: defaulted(2, int32, 0),
});
export type Resource = Decoded<typeof Resource>;

/** Among an application's requests, the lowest number is served first. */
export const Priority = message('hadoop.yarn.PriorityProto', { priority: defaulted(1, int32, 0) });

/** The `resourceName` of a request that any node may serve. */
export const ANY_LOCATION = '*';
export const DEFAULT_RACK = '/default-rack';

export const ResourceRequest = message('hadoop.yarn.ResourceRequestProto', {
  priority: optional(1, Priority),
  /** A host, a rack or `*`. */
  resourceName: defaulted(2, string, ''),
  capability: optional(3, Resource),
  /** Replaces the earlier count for this priority, request id and location. The count at `*` is the total. */
  numContainers: defaulted(4, int32, 0),
  /** False, on a rack or on `*`, forbids falling back to that level. */
  relaxLocality: defaulted(5, bool, true),
  nodeLabelExpression: optional(6, string),
  allocationRequestId: defaulted(8, int64, -1),
});
export type ResourceRequest = Decoded<typeof ResourceRequest>;

export const Container = message('hadoop.yarn.ContainerProto', {
  id: optional(1, ContainerId),
  nodeId: optional(2, NodeId),
  nodeHttpAddress: optional(3, string),
  resource: optional(4, Resource),
  priority: optional(5, Priority),
  containerToken: optional(6, Token),
  allocationRequestId: defaulted(8, int64, -1),
});
export type Container = Decoded<typeof Container>;

export const ContainerState = enumeration('hadoop.yarn.ContainerStateProto', {
  C_NEW: 1,
  C_RUNNING: 2,
  C_COMPLETE: 3,
});

/** Exit statuses that YARN gives, as opposed to those of the container's own process. */
export const ExitStatus = {
  success: 0,
  unset: -1000,
  /** Released, expired, or on a node that was lost. */
  aborted: -100,
  disksFailed: -101,
  preempted: -102,
  exceededVirtualMemory: -103,
  exceededPhysicalMemory: -104,
  killedByApplicationMaster: -105,
  killedByResourceManager: -106,
  killedAfterApplicationFinished: -107,
} as const;

export const ContainerStatus = message('hadoop.yarn.ContainerStatusProto', {
  containerId: optional(1, ContainerId),
  state: optional(2, ContainerState),
  diagnostics: defaulted(3, string, 'N/A'),
  exitStatus: defaulted(4, int32, ExitStatus.unset),
  capability: optional(5, Resource),
});
export type ContainerStatus = Decoded<typeof ContainerStatus>;

export const Url = message('hadoop.yarn.URLProto', {
  scheme: optional(1, string),
  host: optional(2, string),
  /** -1 for none. */
  port: defaulted(3, int32, 0),
  file: defaulted(4, string, ''),
});
export type Url = Decoded<typeof Url>;

export const LocalResourceType = enumeration('hadoop.yarn.LocalResourceTypeProto', {
  ARCHIVE: 1,
  FILE: 2,
  PATTERN: 3,
});

export const LocalResourceVisibility = enumeration('hadoop.yarn.LocalResourceVisibilityProto', {
  PUBLIC: 1,
  PRIVATE: 2,
  APPLICATION: 3,
});

export const LocalResource = message('hadoop.yarn.LocalResourceProto', {
  url: optional(1, Url),
  sizeBytes: defaulted(2, int64, 0),
  /** Must equal the source's modification time. */
  timestampMs: defaulted(3, int64, 0),
  type: optional(4, LocalResourceType),
  visibility: optional(5, LocalResourceVisibility),
  pattern: optional(6, string),
});
export type LocalResource = Decoded<typeof LocalResource>;

export const LocalResourceEntry = message('hadoop.yarn.StringLocalResourceMapProto', {
  key: defaulted(1, string, ''),
  value: optional(2, LocalResource),
});

export const StringEntry = message('hadoop.yarn.StringStringMapProto', {
  key: defaulted(1, string, ''),
  value: defaulted(2, string, ''),
});

export const BytesEntry = message('hadoop.yarn.StringBytesMapProto', {
  key: defaulted(1, string, ''),
  value: optional(2, bytes),
});

export const ApplicationAccessType = enumeration('hadoop.yarn.ApplicationAccessTypeProto', {
  APPACCESS_VIEW_APP: 1,
  APPACCESS_MODIFY_APP: 2,
});

export const ApplicationAcl = message('hadoop.yarn.ApplicationACLMapProto', {
  accessType: optional(1, ApplicationAccessType),
  acl: defaulted(2, string, ' '),
});

export const ContainerLaunchContext = message('hadoop.yarn.ContainerLaunchContextProto', {
  localResources: repeated(1, LocalResourceEntry),
  /** Credentials, in the format of Hadoop's token files. */
  tokens: optional(2, bytes),
  serviceData: repeated(3, BytesEntry),
  environment: repeated(4, StringEntry),
  /** Joined by spaces into one line of bash. */
  commands: repeated(5, string),
  acls: repeated(6, ApplicationAcl),
});
export type ContainerLaunchContext = Decoded<typeof ContainerLaunchContext>;

export const FinalApplicationStatus = enumeration('hadoop.yarn.FinalApplicationStatusProto', {
  APP_UNDEFINED: 0,
  APP_SUCCEEDED: 1,
  APP_FAILED: 2,
  APP_KILLED: 3,
  APP_ENDED: 4,
});
export type FinalApplicationStatus = Decoded<typeof FinalApplicationStatus>;

export const TimeoutType = enumeration('hadoop.yarn.ApplicationTimeoutTypeProto', {
  APP_TIMEOUT_LIFETIME: 1,
});

export const RequestedTimeout = message('hadoop.yarn.ApplicationTimeoutMapProto', {
  type: optional(1, TimeoutType),
  seconds: defaulted(2, int64, 0),
});

export const ApplicationSubmissionContext = message('hadoop.yarn.ApplicationSubmissionContextProto', {
  applicationId: optional(1, ApplicationId),
  applicationName: defaulted(2, string, 'N/A'),
  queue: defaulted(3, string, 'default'),
  priority: optional(4, Priority),
  amContainerSpec: optional(5, ContainerLaunchContext),
  /** The client runs the ApplicationMaster itself, with the `amRmToken` of the application's report. */
  unmanagedAm: defaulted(7, bool, false),
  /** 0 for the cluster's default. */
  maxAppAttempts: defaulted(8, int32, 0),
  /** The ApplicationMaster's size, unless `amContainerResourceRequests` gives it. */
  resource: optional(9, Resource),
  applicationType: defaulted(10, string, 'YARN'),
  keepContainersAcrossAttempts: defaulted(11, bool, false),
  applicationTags: repeated(12, string),
  /** If positive, attempts that failed longer ago than this no longer count. */
  failuresValidityMs: defaulted(13, int64, -1),
  nodeLabelExpression: optional(16, string),
  amContainerResourceRequests: repeated(17, ResourceRequest),
  timeouts: repeated(18, RequestedTimeout),
});
export type ApplicationSubmissionContext = Decoded<typeof ApplicationSubmissionContext>;
