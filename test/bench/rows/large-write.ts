import { compareClients, LARGE_FILE, withDataClients, writingSeconds } from '../data-clients.ts';
import type { Row } from '../row.ts';

export default {
  work: '1 GiB written, replication 3',
  unit: 'MB/s',
  better: 'higher',
  target: 2,
  measure: () =>
    withDataClients((clients) =>
      compareClients(clients, { warmUps: 1, runs: 3 }, async (client) => {
        return LARGE_FILE.sizeBytes / 1e6 / (await writingSeconds(client, LARGE_FILE));
      }),
    ),
} satisfies Row;
