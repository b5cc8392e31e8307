import { IllegalArgumentException } from '../../shared/protocol/exceptions.ts';
import { isInService } from './datanodes/datanode.ts';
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

/** Why the DataNode can't leave for good, if it can't. Much may have happened since it was decommissioned. */
export function whyStillNeeded(
  { topology, safeMode, state, replicas, repair }: NameNode,
  name: string,
): string | undefined {
  const node = topology.all().find((candidate) => candidate.name === name);
  if (node?.adminState === 'DECOMMISSION_INPROGRESS')
    return 'some of its blocks still lack replicas elsewhere';
  if (node?.adminState !== 'DECOMMISSIONED') return 'it has not been decommissioned';
  if (safeMode.isOn) return 'HDFS is in safe mode';
  if (node.status !== 'ready' && repair.missing.size > 0)
    return 'it is away, and may have the blocks that are missing';
  for (const id of node.blockIds) {
    const block = state.blocks.get(id);
    if (block?.state === 'complete' && !replicas.live(block).some(isInService)) {
      return `no node in service has ${block} of ${block.file.path}`;
    }
  }
  return undefined;
}
