import { userInfo } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { Configuration } from '../../shared/config/configuration.ts';
import { HdfsClient } from '../../shared/hdfs/index.ts';
import { createRealHost } from '../../shared/host/real/index.ts';
import { noise } from '../support/noise.ts';
import { withSimulatedCluster } from '../support/simulated-cluster.ts';
import { fsShell, startMiniCluster } from './harness/index.ts';

const MIB = 1024 * 1024;
const set = { 'dfs.blocksize': '1m', 'dfs.replication': '2', 'dfs.heartbeat.interval': '1' };
const content = noise(2 * MIB + 5000);

/** Returns the checksums of what it has made. */
async function buildFile(fs: HdfsClient): Promise<string[]> {
  const closed = async () => {
    while (!(await fs.isFileClosed('/f')));
  };
  await fs.writeFile('/f', content.subarray(0, 700));
  const writer = await fs.append('/f');
  for (const [start, end] of [
    [700, 710],
    [710, 720],
    [720, MIB + 900],
  ]) {
    await writer.write(content.subarray(start, end));
    await writer.hflush();
  }
  writer.abort();
  await fs.recoverLease('/f');
  await closed();
  await fs.truncate('/f', MIB + 300);
  await closed();
  await fs.appendFile('/f', content.subarray(MIB + 300, 2 * MIB));
  await fs.appendFile('/f', content.subarray(2 * MIB, 2 * MIB + 1));
  await fs.appendFile('/f', content.subarray(2 * MIB + 1, 2 * MIB + 2), { newBlock: true });
  await fs.writeFile('/tail', content.subarray(2 * MIB + 2));
  await fs.concat('/f', ['/tail']);
  expect((await fs.readFile('/f')).equals(content)).toBe(true);

  const kinds = [{}, { mode: 'COMPOSITE_CRC' }, { lengthBytes: MIB + 700 }] as const;
  const checksums = await Promise.all(kinds.map((options) => fs.checksum('/f', options)));
  return checksums.map(({ algorithm, bytes }) => `${algorithm}\t${bytes.toString('hex')}`);
}

test("append, recovery, truncate and concat give one file on Hadoop and on minidoop, with Java's checksum", async () => {
  const cluster = await startMiniCluster({ dataNodes: 2, set });
  const config = new Configuration({ ...cluster.settings, ...set });
  const client = new HdfsClient(createRealHost(), { config, user: userInfo().username });
  onTestFinished(async () => {
    client.close();
    await cluster.stop();
  });

  const onHadoop = await buildFile(client);
  expect(`${(await fsShell(cluster.confDir, ['-checksum', '/f'])).stdoutBytes}`).toBe(`/f\t${onHadoop[0]}\n`);
  expect(await withSimulatedCluster({ set }, ({ fs }) => buildFile(fs))).toEqual(onHadoop);
});
