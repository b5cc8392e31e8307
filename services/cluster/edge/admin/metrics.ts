import { Counter, Gauge, Registry } from 'prom-client';
import type { ResourceManagerSummary } from '../../../resourcemanager/summary.ts';
import type { Cluster } from '../../cluster.ts';
import type { NameNodeControls } from '../../roles/namenode.ts';

const MEBIBYTE = 1024 * 1024;

type Sample = readonly [value: number, labels?: Record<string, string>];
/** As in Prometheus, a name that ends in `_total` is a counter's. Samples with the same labels add up. */
type Metric = readonly [name: string, help: string, samples: readonly Sample[]];

/** Taken afresh for each scrape, so that nothing is counted for a cluster that nobody watches. */
export async function measure(cluster: Cluster): Promise<Registry> {
  const [hdfs = [], yarn = []] = await Promise.all([
    cluster.nameNode.tryAsking(hdfsMetrics),
    cluster.resourceManager.tryAsking(({ summary }) => summary().then(yarnMetrics)),
  ]);
  const metrics = [...clusterMetrics(cluster), ...hdfs, ...yarn];
  const registry = new Registry();
  for (const [name, help, samples] of metrics) {
    if (samples.length === 0) continue;
    const options = { name, help, labelNames: Object.keys(samples[0]?.[1] ?? {}), registers: [registry] };
    const metric = name.endsWith('_total') ? new Counter(options) : new Gauge(options);
    for (const [value, labels = {}] of samples) metric.inc(labels, value);
  }
  return registry;
}

function clusterMetrics(cluster: Cluster): Metric[] {
  const { user, system } = process.cpuUsage();
  return [
    [
      'minidoop_node_up',
      'Whether the daemon runs and is not paused',
      cluster.nodeStatuses().map(({ name, role, state }) => [Number(state === 'up'), { node: name, role }]),
    ],
    ['minidoop_faults', 'Faults that last or still wait', [[cluster.faults.list().length]]],
    ['process_cpu_seconds_total', "CPU time of the cluster's process", [[(user + system) / 1e6]]],
    ['process_resident_memory_bytes', "Memory of the cluster's process", [[process.memoryUsage.rss()]]],
  ];
}

async function hdfsMetrics({ summary, operationCounts }: NameNodeControls): Promise<Metric[]> {
  const { safeMode, files, blocks, underReplicatedBlocks, missingBlocks, dataNodes } = await summary();
  return [
    ['minidoop_hdfs_safe_mode', 'Whether HDFS is in safe mode', [[Number(safeMode)]]],
    ['minidoop_hdfs_files', 'Files', [[files]]],
    ['minidoop_hdfs_blocks', 'Blocks', [[blocks]]],
    ['minidoop_hdfs_under_replicated_blocks', 'Blocks with too few replicas', [[underReplicatedBlocks]]],
    ['minidoop_hdfs_missing_blocks', 'Blocks with no good replica', [[missingBlocks]]],
    [
      'minidoop_hdfs_datanode_live',
      'Whether the NameNode holds the DataNode to be alive',
      dataNodes.map(({ name, live }) => [Number(live), { node: name }]),
    ],
    [
      'minidoop_hdfs_datanode_blocks',
      'Replicas on the DataNode',
      dataNodes.map(({ name, blocks }) => [blocks, { node: name }]),
    ],
    [
      'minidoop_hdfs_operations_total',
      'Operations in the audit log since the NameNode started',
      (await operationCounts()).map(({ command, count }) => [count, { command }]),
    ],
  ];
}

function yarnMetrics({ resources, nodes, queues, applications }: ResourceManagerSummary): Metric[] {
  return [
    ['minidoop_yarn_memory_bytes', 'Memory for containers', [[resources.total.memoryMb * MEBIBYTE]]],
    ['minidoop_yarn_vcores', 'Cores for containers', [[resources.total.vcores]]],
    [
      'minidoop_yarn_node_containers',
      'Containers on the NodeManager',
      nodes.map(({ name, containers }) => [containers, { node: name }]),
    ],
    [
      'minidoop_yarn_queue_used_memory_bytes',
      'Memory that the queue holds',
      queues.map(({ path, used }) => [used.memoryMb * MEBIBYTE, { queue: path }]),
    ],
    [
      'minidoop_yarn_queue_used_vcores',
      'Cores that the queue holds',
      queues.map(({ path, used }) => [used.vcores, { queue: path }]),
    ],
    [
      'minidoop_yarn_applications',
      'Applications that the ResourceManager remembers',
      applications.map(({ state }) => [1, { state }]),
    ],
  ];
}
