import { setTimeout } from 'node:timers/promises';
import {
  type Contestant,
  daemons,
  miniClusters,
  minidoop,
  minidoopAsProcesses,
  WORKERS,
  withCluster,
} from '../clusters.ts';
import { medians, residentMiB } from '../measure.ts';
import type { Row } from '../row.ts';

/** Longer than Hadoop's 3 s between heartbeats, so that every daemon has done its routine work. */
const IDLE_MS = 5000;

function idleMiB(start: () => Promise<Contestant>): Promise<number> {
  return withCluster(start, async (cluster) => {
    await cluster.dfs(['-put', '-', '/first'], 'hello');
    await setTimeout(IDLE_MS);
    return residentMiB(cluster.pids);
  });
}

export default {
  work: `Resident memory when idle, ${WORKERS} workers`,
  unit: 'MiB',
  better: 'lower',
  target: 5,
  async measure() {
    const { ours, oursApart, mini, separate } = await medians(
      { warmUps: 0, runs: 3 },
      {
        ours: () => idleMiB(minidoop),
        oursApart: () => idleMiB(minidoopAsProcesses),
        mini: () => idleMiB(miniClusters),
        separate: () => idleMiB(daemons),
      },
    );
    return [
      { against: 'mini clusters', ours, peer: mini },
      { against: 'daemons', ours, peer: separate },
      { against: 'daemons, with our --processes', ours: oursApart, peer: separate },
    ];
  },
} satisfies Row;
