// Tests your own retry logic against injected faults. In this folder: npx vitest run
import { setTimeout as sleep } from 'node:timers/promises';
import { HadoopError, type Hdfs, startCluster } from 'minidoop';
import { afterAll, beforeEach, expect, test } from 'vitest';

const PASSING = new Set(['RetriableException', 'SafeModeException']);

/** The code under test. It resolves to the number of attempts that it took. */
async function upload(fs: Hdfs, path: string, data: string, pause = () => sleep(10)): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    try {
      await fs.writeFile(path, data);
      return attempt;
    } catch (error) {
      if (attempt === 4 || !(error instanceof HadoopError && PASSING.has(error.name))) throw error;
      await pause();
    }
  }
}

const cluster = await startCluster({ nodes: 3 });
beforeEach(() => cluster.reset());
afterAll(() => cluster.stop());

test('rides out two failures', async () => {
  await cluster.fault({ kind: 'rpc', method: 'create', throw: 'RetriableException', times: 2 });
  expect(await upload(cluster.fs, '/report', 'hello')).toBe(3);
  expect(String(await cluster.fs.readFile('/report'))).toBe('hello');
});

test('waits for a NameNode that is starting', async () => {
  await cluster.fault({ kind: 'starting' });
  expect(await upload(cluster.fs, '/report', 'hello', () => cluster.clearFaults())).toBe(2);
});

test('gives up in the end', async () => {
  await cluster.fault({ kind: 'starting' });
  await expect(upload(cluster.fs, '/report', 'hello')).rejects.toThrow('NameNode still not started');
});

test('does not repeat what was forbidden', async () => {
  await cluster.fault({ kind: 'rpc', method: 'create', throw: 'AccessControlException', times: 1 });
  await expect(upload(cluster.fs, '/report', 'hello')).rejects.toMatchObject({
    name: 'AccessControlException',
  });
});
