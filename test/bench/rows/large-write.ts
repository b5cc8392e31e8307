import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  compareClients,
  type DataClient,
  type DataClients,
  type Files,
  LARGE_FILE,
  withDataClients,
  writingSeconds,
} from '../data-clients.ts';
import type { Comparison, Row } from '../row.ts';

const WARM_UP_FILE: Files = { ...LARGE_FILE, sizeBytes: LARGE_FILE.sizeBytes / 4 };
/** Above what a cluster without files reports as used, and below one block. */
const EMPTY_BYTES = 16 * 1024 * 1024;
const DELETION_TIMEOUT_MS = 60_000;
/** With the default of 3 s for each, the row would spend most of its time waiting between turns. */
const PROMPT_DELETION = { 'dfs.heartbeat.interval': '1s', 'dfs.namenode.redundancy.interval.seconds': '1s' };

async function megabytesPerSecond(client: DataClient): Promise<number> {
  const seconds = await writingSeconds(client, LARGE_FILE);
  await deleteReplicas(client);
  return LARGE_FILE.sizeBytes / 1e6 / seconds;
}

/** Otherwise the DataNodes would be deleting them, and the kernel writing them out, in the next contestant's time. */
async function deleteReplicas({ observer }: DataClient): Promise<void> {
  await observer.delete(LARGE_FILE.path, { recursive: true });
  const deadlineMs = performance.now() + DELETION_TIMEOUT_MS;
  while ((await observer.status()).usedBytes > EMPTY_BYTES) {
    assert.ok(performance.now() < deadlineMs, 'The DataNodes did not delete the replicas');
    await sleep(100);
  }
}

async function compare(clients: DataClients): Promise<Comparison[]> {
  for (const client of Object.values(clients)) await client.write(WARM_UP_FILE);
  await Promise.all(Object.values(clients).map(deleteReplicas));
  return compareClients(clients, { warmUps: 0, runs: 3 }, megabytesPerSecond);
}

export default {
  work: '1 GiB written, replication 3',
  unit: 'MB/s',
  better: 'higher',
  target: 2,
  measure: () => withDataClients(compare, PROMPT_DELETION),
} satisfies Row;
