// Where a refresh finds the user's files, and that what it took on is kept.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../../services/cluster/index.ts';
import { masterAddresses } from '../../shared/config/addresses.ts';
import { findClientConfig } from '../../shared/config/edge/client-config.ts';
import { formatSiteXml } from '../../shared/config/site-xml.ts';
import { createRealHost } from '../../shared/host/real/index.ts';
import { ApplicationClientProtocol } from '../../shared/protocol/yarn/application-client.ts';
import { RpcClient } from '../../shared/rpc/client.ts';
import { scratchCli, scratchFolder } from '../support/cli.ts';

const ROOT = 'yarn.scheduler.capacity.root';

function queuesXml(percentOfA: number | string) {
  const shares = {
    [`${ROOT}.a.capacity`]: `${percentOfA}`,
    [`${ROOT}.b.capacity`]: `${100 - Number(percentOfA)}`,
  };
  return formatSiteXml({ [`${ROOT}.queues`]: 'a,b', [`${ROOT}.default.state`]: 'STOPPED', ...shares });
}

async function ask(dir: string, method, request) {
  const address = (await findClientConfig({ dir })).get(masterAddresses.resourceManager);
  const client = new RpcClient(createRealHost(), ApplicationClientProtocol, { address, user: 'ann' });
  return client.call(method, request).finally(() => client.close());
}

const queueA = async (dir: string) => (await ask(dir, 'getQueueInfo', { queueName: 'a' })).queue;
const labels = async (dir: string) =>
  (await ask(dir, 'getClusterNodes', {})).nodes
    .sort((a, b) => a.rack.localeCompare(b.rack))
    .map((node) => node.labels.join());

test('a refresh reads the files that --config named, and --set still wins; it and the labels outlive `down`', async () => {
  const { cwd, dir, minidoop, attempt, up } = await scratchCli();
  const [yaml, xml] = [join(cwd, 'cluster.yaml'), join(cwd, 'queues/capacity-scheduler.xml')];
  await mkdir(join(cwd, 'queues'));
  await writeFile(xml, queuesXml(25));
  await writeFile(yaml, 'nodes: 2\nconfDir: queues\nlabels:\n  nm1: gpu\n');
  await up('--config', 'cluster.yaml', '--set', `${ROOT}.a.state=STOPPED`);
  await writeFile(xml, queuesXml(50));
  await minidoop('yarn', 'rmadmin', '-refreshQueues');
  await minidoop('yarn', 'rmadmin', '-replaceLabelsOnNode', 'nm2=gpu');
  await minidoop('down');

  await writeFile(xml, '<configuration>');
  await up();
  expect(await queueA(dir)).toMatchObject({ capacity: 0.5, state: 'Q_STOPPED' });
  expect(await labels(dir)).toEqual(['gpu', 'gpu']);
  expect(await attempt(['yarn', 'rmadmin', '-refreshQueues'])).toMatchObject({
    exitCode: 255,
    stderr: expect.stringContaining(`${xml}: line 1`),
  });
});

test('a cluster without files reads its own conf folder, and takes changes from a program', async () => {
  const cluster = await startCluster({ nodes: 2, labels: { nm2: 'spot(exclusive=false)' } });
  onTestFinished(() => cluster.stop());
  expect(await labels(cluster.dir)).toEqual(['', 'spot']);
  const xml = join(cluster.confDir, 'capacity-scheduler.xml');
  const written = `${queuesXml(25)}<!-- mine -->\n`;
  await writeFile(xml, written);
  await cluster.refreshQueues();
  expect([(await queueA(cluster.dir)).capacity, await readFile(xml, 'utf8')]).toEqual([0.25, written]);

  await cluster.refreshQueues({ [`${ROOT}.a.capacity`]: 75, [`${ROOT}.b.capacity`]: 25 });
  await expect(cluster.refreshQueues({ [`${ROOT}.a.capacity`]: 5 })).rejects.toThrow(/root/);
  await expect(cluster.refreshQueues({ 'dfs.replication': 1 })).rejects.toThrow(/only by a restart/);
  await cluster.refreshQueues();
  expect((await queueA(cluster.dir)).capacity).toBe(0.75);
});

test("a refresh reads the FairScheduler's file again, and names what is wrong with it", async () => {
  const confDir = await scratchFolder();
  const allocate = (queues) =>
    writeFile(join(confDir, 'fair-scheduler.xml'), `<allocations>${queues}</allocations>`);
  await allocate('');
  const scheduler = 'org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler';
  const cluster = await startCluster({
    nodes: 1,
    confDir,
    set: { 'yarn.resourcemanager.scheduler.class': scheduler },
  });
  onTestFinished(() => cluster.stop());
  await allocate('<queue name="a"><weight>heavy</weight></queue>');
  await expect(cluster.refreshQueues()).rejects.toThrow(/(?=.*root\.a)(?=.*weight)(?=.*expected a number)/);
  expect(await queueA(cluster.dir)).toBeUndefined();
  await allocate('<queue name="a"/>');
  await cluster.refreshQueues();
  await cluster.fault({ kind: 'restart', target: 'rm1' });
  expect((await queueA(cluster.dir)).name).toBe('root.a');
});
