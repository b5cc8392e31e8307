import { IllegalArgumentException } from '../../shared/protocol/exceptions.ts';
import type { NameNode } from './namenode.ts';

/** Starts to decommission a DataNode, or takes it back into service, whatever restarts follow. */
export function setExcluded(nameNode: NameNode, alias: string, isExcluded: boolean): void {
  const { topology, decommissioner, settings } = nameNode;
  const nodes = topology.all().filter(({ aliases }) => aliases.includes(alias));
  if (nodes.length === 0) throw IllegalArgumentException(`No DataNode is known as "${alias}"`);
  if (!isExcluded && nodes.some((node) => decommissioner.isListedInFile(node))) {
    throw IllegalArgumentException(
      `${alias} is listed in ${settings.excludeFile}. Take it out and refresh the nodes.`,
    );
  }
  for (const node of nodes) {
    nameNode.commit({ kind: 'setExcluded', name: node.name, isExcluded });
    decommissioner.refresh(node);
  }
}
