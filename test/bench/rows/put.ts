import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { noise } from '../../support/noise.ts';
import { type Contestant, miniClusters, minidoop, withCluster } from '../clusters.ts';
import { CLIENT_FLAGS } from '../data-clients.ts';
import { elapsedMs, medians } from '../measure.ts';
import type { Row } from '../row.ts';
import { withTemporaryFolder } from '../temporary-folder.ts';

const FILES = 1000;
const FILE_BYTES = 4096;

async function compare(ours: Contestant, peer: Contestant, folder: string) {
  let copies = 0;
  const putMs = (cluster: Contestant) =>
    elapsedMs(() => cluster.dfs([...CLIENT_FLAGS, '-put', folder, `/copy${copies++}`]));
  const turns = { warmUps: 1, runs: 3 };
  const figures = await medians(turns, { ours: () => putMs(ours), peer: () => putMs(peer) });

  const wholeCopy = new RegExp(` ${FILES} +${FILES * FILE_BYTES} /copy`, 'g');
  for (const cluster of [ours, peer]) {
    const { stdout } = await cluster.dfs(['-count', '/copy*']);
    assert.equal(stdout.match(wholeCopy)?.length, turns.warmUps + turns.runs, stdout);
  }
  return [{ against: 'FsShell', ...figures }];
}

export default {
  work: `One dfs -put of ${FILES} files of 4 KiB`,
  unit: 'ms',
  better: 'lower',
  target: 3,
  async measure() {
    return withTemporaryFolder(async (folder) => {
      for (let index = 0; index < FILES; index++) {
        await writeFile(join(folder, `${index}`), noise(FILE_BYTES, `${index}`));
      }
      return await withCluster(minidoop, (ours) =>
        withCluster(miniClusters, (peer) => compare(ours, peer, folder)),
      );
    });
  },
} satisfies Row;
