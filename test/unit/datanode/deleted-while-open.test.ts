import { expect, test } from 'vitest';
import { sleep } from '../../../shared/host/time.ts';
import { FileNotFoundException } from '../../../shared/protocol/exceptions.ts';
import { until, withSimulatedCluster } from '../../support/simulated-cluster.ts';

test('the writer of a deleted file learns of that on close, and its replicas go', () =>
  withSimulatedCluster({ nodes: 3 }, async ({ fs, host }) => {
    const writer = await fs.create('/file');
    await writer.write('before');
    await writer.hflush();
    await fs.delete('/file');
    await sleep(host.clock, 5000);

    await writer.write('after');
    await writer.hflush();
    await expect(writer.close()).rejects.toSatisfy(FileNotFoundException.is);
    await until(host.clock, async () => (await fs.status()).usedBytes === 0);
  }));
