import { setting } from '../config/configuration.ts';
import { list } from '../config/values.ts';
import type { NodeLabel } from '../protocol/yarn/labels.ts';

const LABEL_NAME = /^[0-9a-z][\w-]*$/i;
const LONGEST_NAME = 255;
const LABEL = /^([^()]*)(?:\(\s*(?:exclusive\s*=\s*(true|false)\s*)?\))?$/;

/** `gpu`, or `spot(exclusive=false)`. Undefined if it is neither. */
export function parseLabel(text: string): NodeLabel | undefined {
  const [, name, exclusive] = LABEL.exec(text.trim()) ?? [];
  return name === undefined ? undefined : { name: name.trim(), isExclusive: exclusive !== 'false' };
}

/** Why a label can't have this name, in Hadoop's words, if that is so. */
export function labelNameFault(name: string): string | undefined {
  if (name === '' || name.length > LONGEST_NAME)
    return `label added is empty or exceeds ${LONGEST_NAME} character(s)`;
  if (LABEL_NAME.test(name)) return undefined;
  return `label name should only contains {0-9, a-z, A-Z, -, _} and should not started with {-,_}, now it is= ${name}`;
}

export type LabelledNode = Readonly<{ node: string; label: NodeLabel }>;

/** The labels that workers start with: `nm1=gpu,nm2=spot(exclusive=false)`. */
export const workerLabels = setting('minidoop.resourcemanager.node-labels', parseLabelledNodes, '');

function parseLabelledNodes(value: string): LabelledNode[] {
  const entries = list(value).map(parseLabelledNode);
  const exclusivity = new Map(entries.map(({ label }) => [label.name, label.isExclusive]));
  const torn = entries.find(({ label }) => exclusivity.get(label.name) !== label.isExclusive);
  if (torn !== undefined) throw new Error(`${torn.label.name} is exclusive on one node, and not on another`);
  return entries;
}

function parseLabelledNode(text: string): LabelledNode {
  const [, node, labelText = ''] = /^([^=\s]+)\s*=(.*)$/.exec(text) ?? [];
  const label = parseLabel(labelText);
  if (node === undefined || label === undefined)
    throw new Error('expected one label a node, such as nm1=gpu,nm2=spot(exclusive=false)');
  const fault = labelNameFault(label.name);
  if (fault !== undefined) throw new Error(fault);
  return { node, label };
}
