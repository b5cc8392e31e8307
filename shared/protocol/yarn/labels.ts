import { bool, type Decoded, defaulted, message, optional, repeated, string } from '../schema.ts';
import { NodeId } from './records.ts';

export const NodeLabel = message('hadoop.yarn.NodeLabelProto', {
  name: defaulted(1, string, ''),
  /** Otherwise its idle nodes are lent to asks without a label. */
  isExclusive: defaulted(2, bool, true),
});
export type NodeLabel = Decoded<typeof NodeLabel>;

/** Port 0 stands for every node of the host. */
export const LabelsOfNode = message('hadoop.yarn.NodeIdToLabelsProto', {
  nodeId: optional(1, NodeId),
  labels: repeated(2, string),
});
export type LabelsOfNode = Decoded<typeof LabelsOfNode>;

export const NodesOfLabel = message('hadoop.yarn.LabelsToNodeIdsProto', {
  label: defaulted(1, string, ''),
  nodeIds: repeated(2, NodeId),
});
