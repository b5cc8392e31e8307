import assert from 'node:assert/strict';
import { type Contestant, miniClusters, minidoop, withCluster } from '../clusters.ts';
import { elapsedMs, medians } from '../measure.ts';
import type { Row } from '../row.ts';

const ENTRIES = Array.from({ length: 10 }, (_, index) => `/listed/entry${index}`);

function lsMs(cluster: Contestant): Promise<number> {
  return elapsedMs(async () => {
    const { stdout } = await cluster.dfs(['-ls', '/listed']);
    assert.deepEqual(stdout.match(/\/listed\/\w+/g), ENTRIES);
  });
}

async function compare(ours: Contestant, peer: Contestant) {
  for (const cluster of [ours, peer]) await cluster.dfs(['-mkdir', '-p', ...ENTRIES]);
  const figures = await medians({ warmUps: 3, runs: 15 }, { ours: () => lsMs(ours), peer: () => lsMs(peer) });
  return [{ against: 'FsShell', ...figures }];
}

export default {
  work: `One dfs -ls of ${ENTRIES.length} entries`,
  unit: 'ms',
  better: 'lower',
  target: 10,
  measure: () => withCluster(minidoop, (ours) => withCluster(miniClusters, (peer) => compare(ours, peer))),
} satisfies Row;
