import assert from 'node:assert/strict';
import { compareClients, type DataClient, LARGE_FILE, withDataClients } from '../data-clients.ts';
import { elapsedMs } from '../measure.ts';
import type { Row } from '../row.ts';

async function megabytesPerSecond(client: DataClient): Promise<number> {
  const { path, sizeBytes } = LARGE_FILE;
  const readingMs = await elapsedMs(async () => assert.equal(await client.read(`${path}/0`), sizeBytes));
  return sizeBytes / 1e6 / (readingMs / 1000);
}

export default {
  work: '1 GiB read back, checksums verified',
  unit: 'MB/s',
  better: 'higher',
  target: 1,
  measure: () =>
    withDataClients(async (clients) => {
      await clients.javaOnPeer.write(LARGE_FILE);
      await clients.javaOnOurs.write(LARGE_FILE);
      return compareClients(clients, { warmUps: 2, runs: 3 }, megabytesPerSecond);
    }),
} satisfies Row;
