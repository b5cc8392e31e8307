import type { NameNodeSummary } from '../namenode/summary.ts';
import type { ResourceManagerSummary } from '../resourcemanager/summary.ts';
import type { Cluster } from './cluster.ts';

/** Each is absent while its master can't answer. */
export type Summaries = Readonly<{ hdfs?: NameNodeSummary; yarn?: ResourceManagerSummary }>;

export async function summariesOf({ nameNode, resourceManager }: Cluster): Promise<Summaries> {
  const [hdfs, yarn] = await Promise.all([
    nameNode.tryAsking(({ summary }) => summary()),
    resourceManager.tryAsking(({ summary }) => summary()),
  ]);
  return { hdfs, yarn };
}
