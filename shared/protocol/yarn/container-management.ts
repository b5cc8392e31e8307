import { method, protocol } from '../protocol.ts';
import { type Decoded, defaulted, message, optional, repeated, string } from '../schema.ts';
import { Token } from '../security.ts';
import { BytesEntry, ContainerId, ContainerLaunchContext, ContainerStatus } from './records.ts';
import { SignalContainer } from './signals.ts';

/** The container's id, user and size are in its token. */
export const StartContainerRequest = message('hadoop.yarn.StartContainerRequestProto', {
  launchContext: optional(1, ContainerLaunchContext),
  containerToken: optional(2, Token),
});
export type StartContainerRequest = Decoded<typeof StartContainerRequest>;

export const SerializedException = message('hadoop.yarn.SerializedExceptionProto', {
  message: defaulted(1, string, ''),
  trace: optional(2, string),
  className: defaulted(3, string, ''),
});

/** One container's failure, in a call that may have succeeded for the others. */
export const ContainerFailure = message('hadoop.yarn.ContainerExceptionMapProto', {
  containerId: optional(1, ContainerId),
  exception: optional(2, SerializedException),
});
export type ContainerFailure = Decoded<typeof ContainerFailure>;

/** From an ApplicationMaster, holding that node's NM token, to the address in a NodeId. */
export const ContainerManagementProtocol = protocol(
  'org.apache.hadoop.yarn.api.ContainerManagementProtocolPB',
  {
    startContainers: method(
      message('hadoop.yarn.StartContainersRequestProto', { requests: repeated(1, StartContainerRequest) }),
      message('hadoop.yarn.StartContainersResponseProto', {
        servicesMetadata: repeated(1, BytesEntry),
        succeeded: repeated(2, ContainerId),
        failed: repeated(3, ContainerFailure),
      }),
    ),
    stopContainers: method(
      message('hadoop.yarn.StopContainersRequestProto', { containerIds: repeated(1, ContainerId) }),
      message('hadoop.yarn.StopContainersResponseProto', {
        succeeded: repeated(1, ContainerId),
        failed: repeated(2, ContainerFailure),
      }),
    ),
    signalToContainer: method(SignalContainer, message('hadoop.yarn.SignalContainerResponseProto', {})),
    getContainerStatuses: method(
      message('hadoop.yarn.GetContainerStatusesRequestProto', { containerIds: repeated(1, ContainerId) }),
      message('hadoop.yarn.GetContainerStatusesResponseProto', {
        statuses: repeated(1, ContainerStatus),
        failed: repeated(2, ContainerFailure),
      }),
    ),
  },
);
