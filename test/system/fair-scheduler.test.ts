// Where the allocation file is found, and that it is kept.
import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../../services/cluster/index.ts';
import { PROJECT_ROOT, scratchCli, scratchFolder } from '../support/cli.ts';

const FAIR = { 'yarn.resourcemanager.scheduler.class': 'FairScheduler' };
const FILE_KEY = 'yarn.scheduler.fair.allocation.file';

const allocations = (weight) =>
  `<allocations><queue name="etl"><weight>${weight}</weight><colour/></queue></allocations>`;

test('the allocation file of --conf-dir is refreshed, and outlives `down` and its own removal', async () => {
  const { cwd, minidoop, attempt, up } = await scratchCli();
  const xml = join(cwd, 'fair/fair-scheduler.xml');
  await cp(join(PROJECT_ROOT, 'configs/fair'), join(cwd, 'fair'), { recursive: true });
  await up('--nodes', '1', '--conf-dir', 'fair');
  expect(await minidoop('yarn', 'queue', '-status', 'root.production')).toContain('FairScheduler');

  await writeFile(xml, `\uFEFF<?xml version="1.0"?>\r\n${allocations(2)}\r\n`);
  await minidoop('yarn', 'rmadmin', '-refreshQueues');
  await writeFile(xml, allocations('two'));
  expect((await attempt(['yarn', 'rmadmin', '-refreshQueues'])).stderr).toContain(
    'queue root.etl: <weight> is "two"',
  );
  await minidoop('down');

  await rm(xml);
  const { confDir } = await up();
  expect(await minidoop('yarn', 'queue', '-status', 'root.etl')).toContain('FairScheduler');
  expect(await readFile(join(confDir, 'fair-scheduler.xml'), 'utf8')).toContain(allocations(2));
});

test("a folder's own copy stands in for a path on another machine, and what has no effect is reported", async () => {
  const confDir = await scratchFolder();
  await writeFile(join(confDir, 'pools.xml'), allocations(1));
  await cp(join(PROJECT_ROOT, 'configs/fair/yarn-site.xml'), join(confDir, 'yarn-site.xml'));
  const cluster = await startCluster({
    nodes: 1,
    confDir,
    set: { [FILE_KEY]: join(confDir, 'elsewhere/pools.xml') },
  });
  onTestFinished(() => cluster.stop());
  expect(cluster.warnings).toEqual(['Not honoured: <colour> in queue root.etl of the allocation file']);
});

test('a named file that is missing stops the start', async () => {
  const path = join(await scratchFolder(), 'pools.xml');
  await expect(startCluster({ nodes: 1, set: { ...FAIR, [FILE_KEY]: path } })).rejects.toThrow(
    `${FILE_KEY} is "${path}"`,
  );
});
