import { list } from '../../../../shared/config/values.ts';
import type { LabelsOfNode, NodeLabel } from '../../../../shared/protocol/yarn/labels.ts';
import { parseLabel } from '../../../../shared/yarn/labels.ts';
import { takeFlag } from '../../admin/tool.ts';
import { UsageError } from '../../dfs/errors.ts';
import { type AdminCommand, MisuseError, parseNode, refuseRest } from './command.ts';

const NO_LABELS = 'No cluster node-labels are specified';
const NO_MAPPINGS = 'No node-to-labels mappings are specified';

export const labelCommands: Readonly<Record<string, AdminCommand>> = {
  '-addToClusterNodeLabels': {
    usage: '<"label1(exclusive=true),label2(exclusive=false),label3">',
    help: 'Make labels. A label is exclusive unless it says otherwise.',
    async run({ admin }, args) {
      const labels = namedLabels(args).map(checkedLabel);
      await (await admin()).call('addToClusterNodeLabels', { labels });
    },
  },

  '-removeFromClusterNodeLabels': {
    usage: '<label1,label2,label3> (label splitted by ",")',
    help: 'Remove labels, from the cluster and from its nodes.',
    async run({ admin }, args) {
      const labels = namedLabels(args);
      await (await admin()).call('removeFromClusterNodeLabels', { labels });
    },
  },

  '-replaceLabelsOnNode': {
    usage: '<"node1[:port]=label1 node2[:port]=label2"> [-failOnUnknownNodes] ',
    help: 'Give each node one label, or none if nothing follows the "=". A node may be named as nm2.',
    async run({ admin }, args) {
      const failOnUnknownNodes = takeFlag(args, '-failOnUnknownNodes');
      const [mappings, ...rest] = args;
      if (mappings === undefined) throw new MisuseError(NO_MAPPINGS);
      refuseRest(rest);
      const nodes = mappings
        .split(/\s+/)
        .filter((word) => word !== '' && !word.startsWith('#'))
        .map(parseMapping);
      if (nodes.length === 0) throw new UsageError(NO_MAPPINGS);
      await (await admin()).call('replaceLabelsOnNodes', { nodes, failOnUnknownNodes });
    },
  },
};

function namedLabels([text, ...rest]: readonly string[]): string[] {
  if (text === undefined) throw new MisuseError(NO_LABELS);
  refuseRest(rest);
  const labels = list(text);
  if (labels.length === 0) throw new UsageError(NO_LABELS);
  return labels;
}

function checkedLabel(text: string): NodeLabel {
  const label = parseLabel(text);
  if (label !== undefined) return label;
  throw new UsageError(
    'Input format for adding node-labels is not correct, it should be labelName1[(exclusive=true/false)],LabelName2[] ..',
  );
}

/** `node=label`, or as Hadoop once had it, `node,label`. */
function parseMapping(text: string): LabelsOfNode {
  const [node = '', ...named] = text.split(/[=,]/);
  const labels = [...new Set(named.filter((label) => label !== ''))];
  if (node === '') throw new UsageError('node name cannot be empty');
  if (labels.length > 1) {
    throw new UsageError(
      `${labels.length} labels specified on host=${node}, please note that we do not support specifying multiple labels on a single host for now.`,
    );
  }
  return { nodeId: parseNode(node), labels };
}
