// A YARN token's identifier is one of these messages, with no length in front.
import { type Decoded, defaulted, enumeration, int32, int64, message, optional, string } from '../schema.ts';
import { ApplicationAttemptId, ContainerId, NodeId, Priority, Resource } from './records.ts';

export const AmRmTokenIdentifier = message('hadoop.yarn.AMRMTokenIdentifierProto', {
  appAttemptId: optional(1, ApplicationAttemptId),
  keyId: defaulted(2, int32, -1),
});
export type AmRmTokenIdentifier = Decoded<typeof AmRmTokenIdentifier>;

export const NmTokenIdentifier = message('hadoop.yarn.NMTokenIdentifierProto', {
  appAttemptId: optional(1, ApplicationAttemptId),
  nodeId: optional(2, NodeId),
  appSubmitter: defaulted(3, string, ''),
  keyId: defaulted(4, int32, -1),
});
export type NmTokenIdentifier = Decoded<typeof NmTokenIdentifier>;

export const ContainerType = enumeration('hadoop.yarn.ContainerTypeProto', {
  APPLICATION_MASTER: 1,
  TASK: 2,
});

export const ContainerTokenIdentifier = message('hadoop.yarn.ContainerTokenIdentifierProto', {
  containerId: optional(1, ContainerId),
  /** The NodeId, as `host:port`. */
  nmHostAddress: defaulted(2, string, ''),
  appSubmitter: defaulted(3, string, ''),
  resource: optional(4, Resource),
  /** On the wall clock. The container must be started before then. */
  expiryTimeMs: defaulted(5, int64, 0),
  masterKeyId: defaulted(6, int32, -1),
  /** The epoch of the ResourceManager that granted the container. */
  rmIdentifier: defaulted(7, int64, 0),
  priority: optional(8, Priority),
  creationTimeMs: defaulted(9, int64, 0),
  containerType: optional(12, ContainerType),
  allocationRequestId: defaulted(15, int64, -1),
});
export type ContainerTokenIdentifier = Decoded<typeof ContainerTokenIdentifier>;
