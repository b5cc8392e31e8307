import { NODE_STATES, plainName } from '../../../shared/yarn/names.ts';
import { admits } from '../application-filter.ts';
import type { ClusterNode } from '../cluster-node.ts';
import { nodeReport } from '../reports.ts';
import { NO_RESOURCES } from '../scheduler/resources.ts';
import type { Endpoints } from './endpoint.ts';
import { NotFoundException } from './failure.ts';
import { oneOf, wordsIn } from './input.ts';
import { resourceJson, unlessEmpty } from './resources.ts';

const STATES = NODE_STATES.flatMap((state) => plainName(state) ?? []);

export const nodeEndpoints: Endpoints = {
  'GET /nodes'({ manager, query }) {
    const states = wordsIn(query, 'states').map((word) => oneOf(STATES, word, 'node state'));
    const found = manager.nodes.all().filter(({ state }) => admits(states, [state]));
    return { nodes: { node: unlessEmpty(found.map(nodeJson)) } };
  },

  'GET /nodes/:node'({ manager, part }) {
    const node = manager.nodes.all().find(({ id }) => id === part('node'));
    if (node !== undefined) return { node: nodeJson(node) };
    throw NotFoundException(`nodeId, ${part('node')}, is not found`);
  },
};

function nodeJson(node: ClusterNode): object {
  const { id, host, rack, state, capability, used, isInService } = node;
  const { labels, healthReport, lastHealthReportTimeMs } = nodeReport(node);
  const available = isInService ? node.free : NO_RESOURCES;
  return {
    id,
    rack,
    state,
    nodeHostName: host,
    nodeHTTPAddress: isInService ? node.httpAddress : '',
    lastHealthUpdate: lastHealthReportTimeMs,
    healthReport,
    numContainers: used.containers,
    usedMemoryMB: used.memoryMb,
    availMemoryMB: available.memoryMb,
    usedVirtualCores: used.vcores,
    availableVirtualCores: available.vcores,
    nodeLabels: unlessEmpty(labels),
    usedResource: resourceJson(used),
    availableResource: resourceJson(available),
    totalResource: resourceJson(capability),
  };
}
