import type { Cluster } from './cluster.ts';
import { summariesOf } from './summaries.ts';

export type Health = Readonly<{ healthy: boolean; problems: string[] }>;

/** Healthy means that every daemon is up and known to its master, and HDFS takes writes and misses no block. */
export async function healthOf(cluster: Cluster): Promise<Health> {
  const { hdfs, yarn } = await summariesOf(cluster);
  const connected = new Set([
    ...(hdfs?.dataNodes ?? []).filter(({ live }) => live).map(({ name }) => name),
    ...(yarn?.nodes ?? []).filter(({ state }) => state !== 'LOST').map(({ name }) => name),
  ]);
  const problems = cluster.nodeStatuses().flatMap(({ name, role, state }) => {
    if (state !== 'up') return `${name} is ${state}`;
    const hasMaster = (role === 'datanode' && hdfs) || (role === 'nodemanager' && yarn);
    return hasMaster && !connected.has(name) ? `${name} is out of touch with its master` : [];
  });
  if (hdfs?.safeMode) problems.push('HDFS is in safe mode');
  if (hdfs?.missingBlocks) problems.push(`HDFS misses ${hdfs.missingBlocks} block(s)`);
  return { healthy: problems.length === 0, problems };
}
