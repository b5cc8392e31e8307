import {
  type Contestant,
  daemons,
  miniClusters,
  minidoop,
  minidoopAsProcesses,
  WORKERS,
  withCluster,
} from '../clusters.ts';
import { medians } from '../measure.ts';
import type { Row } from '../row.ts';

function launchMs<C extends Contestant>(
  start: () => Promise<C>,
  write: (cluster: C) => Promise<unknown>,
): Promise<number> {
  const startMs = performance.now();
  return withCluster(start, async (cluster) => {
    await write(cluster);
    return performance.now() - startMs;
  });
}

const put = (cluster: Contestant) => cluster.dfs(['-put', '-', '/first'], 'hello');

export default {
  work: `Launch to first written file, ${WORKERS} workers`,
  unit: 'ms',
  better: 'lower',
  target: 20,
  async measure() {
    const { ours, oursApart, mini, separate } = await medians(
      { warmUps: 1, runs: 3 },
      {
        ours: () => launchMs(minidoop, put),
        oursApart: () => launchMs(minidoopAsProcesses, put),
        // Users of mini clusters write from the same JVM, so the peer doesn't pay for a second one.
        mini: () => launchMs(miniClusters, (cluster) => cluster.writeFile('/first', 'hello')),
        separate: () => launchMs(daemons, put),
      },
    );
    return [
      { against: 'mini clusters', ours, peer: mini },
      { against: 'daemons', ours, peer: separate },
      { against: 'daemons, with our --processes', ours: oursApart, peer: separate },
    ];
  },
} satisfies Row;
