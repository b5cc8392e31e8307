import { compareClients, type DataClients, withDataClients, writingSeconds } from '../data-clients.ts';
import type { Comparison, Row } from '../row.ts';

async function compare(clients: DataClients, writers: number, count: number): Promise<Comparison[]> {
  let samples = 0;
  const comparisons = await compareClients(clients, { warmUps: 3, runs: 3 }, async (client) => {
    // The files stay: DataNodes would be deleting them in the next contestant's time.
    const files = { path: `/by${writers}/${samples++}`, count, sizeBytes: 4096, writers };
    return count / (await writingSeconds(client, files));
  });
  return comparisons.map((figures) => ({ ...figures, against: `${figures.against}, ${writers} at a time` }));
}

export default {
  work: 'Files of 4 KiB written, replication 3',
  unit: 'files/s',
  better: 'higher',
  target: 3,
  measure: () =>
    withDataClients(async (clients) => [
      ...(await compare(clients, 16, 1000)),
      ...(await compare(clients, 1, 250)),
    ]),
} satisfies Row;
