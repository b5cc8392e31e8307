import { method, protocol } from '../protocol.ts';
import {
  bool,
  defaulted,
  enumeration,
  float,
  int32,
  message,
  optional,
  repeated,
  string,
} from '../schema.ts';
import { Token } from '../security.ts';
import { PreemptionMessage } from './preemption.ts';
import {
  ApplicationAcl,
  Container,
  ContainerId,
  ContainerStatus,
  FinalApplicationStatus,
  NodeId,
  Priority,
  Resource,
  ResourceRequest,
} from './records.ts';
import { NodeReport } from './reports.ts';
import { ResourceType } from './resource-types.ts';

export const NodeToken = message('hadoop.yarn.NMTokenProto', {
  nodeId: optional(1, NodeId),
  token: optional(2, Token),
});

/** Changes to the hosts and racks that an application wants no containers on. */
export const BlacklistRequest = message('hadoop.yarn.ResourceBlacklistRequestProto', {
  additions: repeated(1, string),
  removals: repeated(2, string),
});

export const SchedulerResourceType = enumeration('hadoop.yarn.SchedulerResourceTypes', { MEMORY: 0, CPU: 1 });

export const RegisterResponse = message('hadoop.yarn.RegisterApplicationMasterResponseProto', {
  maximumCapability: optional(1, Resource),
  acls: repeated(3, ApplicationAcl),
  /** Still running, for an application that keeps its containers across attempts. */
  inheritedContainers: repeated(4, Container),
  queue: defaulted(5, string, ''),
  inheritedNmTokens: repeated(6, NodeToken),
  schedulerResourceTypes: repeated(7, SchedulerResourceType),
  resourceTypes: repeated(9, ResourceType),
});

export const AllocateRequest = message('hadoop.yarn.AllocateRequestProto', {
  asks: repeated(1, ResourceRequest),
  releases: repeated(2, ContainerId),
  blacklist: optional(3, BlacklistRequest),
  /** That of the last response, or 0 at first. The one before it asks for that response again. */
  responseId: defaulted(4, int32, 0),
  progress: defaulted(5, float, 0),
  trackingUrl: optional(11, string),
});

export const AllocateResponse = message('hadoop.yarn.AllocateResponseProto', {
  responseId: defaulted(2, int32, 0),
  allocatedContainers: repeated(3, Container),
  completedContainers: repeated(4, ContainerStatus),
  headroom: optional(5, Resource),
  updatedNodes: repeated(6, NodeReport),
  numClusterNodes: defaulted(7, int32, 0),
  preemption: optional(8, PreemptionMessage),
  /** A node's token comes once, with the attempt's first container there. */
  nmTokens: repeated(9, NodeToken),
  applicationPriority: optional(13, Priority),
  /** Those that the registration could not name, because their nodes had yet to return after a restart. */
  inheritedContainers: repeated(17, Container),
});

/** From an ApplicationMaster, holding its AMRM token, to `yarn.resourcemanager.scheduler.address`. */
export const ApplicationMasterProtocol = protocol('org.apache.hadoop.yarn.api.ApplicationMasterProtocolPB', {
  registerApplicationMaster: method(
    message('hadoop.yarn.RegisterApplicationMasterRequestProto', {
      host: defaulted(1, string, ''),
      rpcPort: defaulted(2, int32, 0),
      trackingUrl: defaulted(3, string, ''),
    }),
    RegisterResponse,
  ),
  /**
   * One call at a time. Containers that can be had at once come in the answer to the call that asks for
   * them. minidoop holds a call briefly when it brings no change, asks are outstanding and there is no news.
   */
  allocate: method(AllocateRequest, AllocateResponse),
  /** ApplicationMasters repeat it until `isUnregistered`. */
  finishApplicationMaster: method(
    message('hadoop.yarn.FinishApplicationMasterRequestProto', {
      diagnostics: defaulted(1, string, ''),
      trackingUrl: defaulted(2, string, ''),
      finalStatus: optional(3, FinalApplicationStatus),
    }),
    message('hadoop.yarn.FinishApplicationMasterResponseProto', {
      isUnregistered: defaulted(1, bool, false),
    }),
  ),
});
