import { method, protocol } from '../protocol.ts';
import {
  bool,
  defaulted,
  enumeration,
  int32,
  message,
  optional,
  repeated,
  required,
  string,
} from '../schema.ts';
import { LabelsOfNode, NodeLabel } from './labels.ts';
import { NodeId, Resource } from './records.ts';

/** FORCEFUL ends the wait of the nodes that are decommissioning, and reads no file. */
export const DecommissionType = enumeration('hadoop.yarn.DecommissionTypeProto', {
  NORMAL: 1,
  GRACEFUL: 2,
  FORCEFUL: 3,
});

const ResourceOption = message('hadoop.yarn.ResourceOptionProto', {
  resource: optional(1, Resource),
  /** How long containers that no longer fit may run on. Negative for no limit. */
  overcommitTimeoutMs: optional(2, int32),
});

const NodeResource = message('hadoop.yarn.NodeResourceMapProto', {
  nodeId: optional(1, NodeId),
  option: optional(2, ResourceOption),
});

/** Beside Hadoop's protocol, whose answer to a refresh has no room for a warning. Apache's does not serve it. */
export const RefreshReportProtocol = protocol('minidoop.RefreshReportProtocol', {
  /** Of the last refresh of the queues that succeeded. */
  getSettingsWithoutEffect: method(
    message('minidoop.SettingsWithoutEffectRequest', {}),
    message('minidoop.SettingsWithoutEffect', { settings: repeated(1, string) }),
  ),
});

/** From `yarn rmadmin` to the ResourceManager, at `yarn.resourcemanager.admin.address`. */
export const AdministrationProtocol = protocol(
  'org.apache.hadoop.yarn.server.api.ResourceManagerAdministrationProtocolPB',
  {
    refreshQueues: method(
      message('hadoop.yarn.RefreshQueuesRequestProto', {}),
      message('hadoop.yarn.RefreshQueuesResponseProto', {}),
    ),
    refreshNodes: method(
      message('hadoop.yarn.RefreshNodesRequestProto', {
        type: defaulted(1, DecommissionType, 'NORMAL'),
        /** Negative for no limit. */
        timeoutSeconds: optional(2, int32),
      }),
      message('hadoop.yarn.RefreshNodesResponseProto', {}),
    ),
    checkForDecommissioningNodes: method(
      message('hadoop.yarn.CheckForDecommissioningNodesRequestProto', {}),
      message('hadoop.yarn.CheckForDecommissioningNodesResponseProto', { nodeIds: repeated(1, NodeId) }),
    ),
    getGroupsForUser: method(
      message('hadoop.yarn.GetGroupsForUserRequestProto', { user: required(1, string) }),
      message('hadoop.yarn.GetGroupsForUserResponseProto', { groups: repeated(1, string) }),
    ),
    updateNodeResource: method(
      message('hadoop.yarn.UpdateNodeResourceRequestProto', { nodes: repeated(1, NodeResource) }),
      message('hadoop.yarn.UpdateNodeResourceResponseProto', {}),
    ),
    addToClusterNodeLabels: method(
      message('hadoop.yarn.AddToClusterNodeLabelsRequestProto', { labels: repeated(2, NodeLabel) }),
      message('hadoop.yarn.AddToClusterNodeLabelsResponseProto', {}),
    ),
    removeFromClusterNodeLabels: method(
      message('hadoop.yarn.RemoveFromClusterNodeLabelsRequestProto', { labels: repeated(1, string) }),
      message('hadoop.yarn.RemoveFromClusterNodeLabelsResponseProto', {}),
    ),
    replaceLabelsOnNodes: method(
      message('hadoop.yarn.ReplaceLabelsOnNodeRequestProto', {
        nodes: repeated(1, LabelsOfNode),
        failOnUnknownNodes: defaulted(2, bool, false),
      }),
      message('hadoop.yarn.ReplaceLabelsOnNodeResponseProto', {}),
    ),
  },
);
