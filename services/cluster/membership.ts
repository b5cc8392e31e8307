// Taking workers out of service, and out of the cluster. A DataNode and its NodeManager go together.
import type { Cluster } from './cluster.ts';
import type { NodeStatus } from './node.ts';
import { Refusal } from './refusal.ts';
import { summariesOf } from './summaries.ts';
import { workerNames } from './topology.ts';

export type Duty = 'in-service' | 'decommissioning' | 'decommissioned';

/** A worker's `duty` is its master's word, and is absent while that is down or has no news of it. */
export type Member = NodeStatus & Readonly<{ duty?: Duty }>;

/** Hadoop's default. */
const GRACE_SECONDS = 3600;

/** By the masters' own terms. */
const DUTIES: Readonly<Record<string, Duty>> = {
  NORMAL: 'in-service',
  RUNNING: 'in-service',
  DECOMMISSION_INPROGRESS: 'decommissioning',
  DECOMMISSIONING: 'decommissioning',
  DECOMMISSIONED: 'decommissioned',
};

export async function members(cluster: Cluster): Promise<Member[]> {
  const { hdfs, yarn } = await summariesOf(cluster);
  const dataNodes = hdfs?.dataNodes ?? [];
  const nodeManagers = yarn?.nodes ?? [];
  const duties = new Map([
    ...dataNodes.map(({ name, adminState }) => [name, DUTIES[adminState]] as const),
    ...nodeManagers.map(({ name, state }) => [name, DUTIES[state]] as const),
  ]);
  return cluster.nodeStatuses().map((status) => ({ ...status, duty: duties.get(status.name) }));
}

/** Resolves once begun. The worker's containers have `graceSeconds` to finish, and its blocks as long as it takes. */
export async function decommission(
  cluster: Cluster,
  name: string,
  graceSeconds = GRACE_SECONDS,
): Promise<void> {
  if (!(graceSeconds >= 0))
    throw new Refusal('invalid', `graceSeconds is ${graceSeconds}: expected 0 or more`);
  const { dataNode, nodeManager } = workerNames(cluster.workerOf(name));
  const resourceManager = cluster.resourceManager.awake();
  await cluster.nameNode.awake().decommission(dataNode);
  await resourceManager.setExcluded(nodeManager, true, graceSeconds);
}

export async function recommission(cluster: Cluster, name: string): Promise<void> {
  const { dataNode, nodeManager } = workerNames(cluster.workerOf(name));
  const resourceManager = cluster.resourceManager.awake();
  if (await resourceManager.isInExcludeFile(nodeManager)) {
    throw new Refusal(
      'conflict',
      `${nodeManager} is in YARN's exclude file. Take it out and refresh the nodes.`,
    );
  }
  await cluster.nameNode.awake().recommission(dataNode);
  await resourceManager.setExcluded(nodeManager, false);
}

/** Refuses while the cluster could miss anything that the worker stores or runs. */
export function remove(cluster: Cluster, name: string): Promise<void> {
  return cluster.removeWorker(name, async (worker) => {
    const { dataNode, nodeManager } = workerNames(worker);
    const reason = await cluster.nameNode.running().whyStillNeeded(dataNode);
    if (reason) throw new Refusal('conflict', `${dataNode} can't be removed: ${reason}`);
    const { nodes } = await cluster.resourceManager.running().summary();
    const { state } = nodes.find((node) => node.name === nodeManager) ?? {};
    if (state === 'RUNNING' || state === 'DECOMMISSIONING') {
      throw new Refusal('conflict', `${nodeManager} can't be removed: it is still ${state.toLowerCase()}`);
    }
  });
}
