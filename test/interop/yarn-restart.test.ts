import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../../services/cluster/index.ts';
import { Configuration } from '../../shared/config/configuration.ts';
import { scratchFolder } from '../support/cli.ts';
import { runTasksAcrossRestart } from '../support/restart-drill.ts';
import { distributedShell, startDaemons } from './harness/index.ts';

test("our scheduler client resyncs with Apache's restarted ResourceManager", async () => {
  const peer = await startDaemons({
    nodeManagers: 1,
    set: {
      'yarn.resourcemanager.recovery.enabled': 'true',
      'yarn.resourcemanager.fs.state-store.uri': `file://${await scratchFolder()}`,
      'yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms': '0',
      'yarn.resourcemanager.nodemanagers.heartbeat-interval-ms': '100',
    },
  });
  onTestFinished(() => peer.stop());
  await runTasksAcrossRestart(new Configuration(peer.settings), peer.restartResourceManager);
});

test("Hadoop's ApplicationMaster resyncs with our restarted ResourceManager", async () => {
  const cluster = await startCluster({ nodes: 1, set: { 'yarn.nodemanager.resource.memory-mb': '3072' } });
  onTestFinished(() => cluster.stop());
  const [control, launches] = [await scratchFolder(), await scratchFolder()];
  const script = join(control, 'task.sh');
  await writeFile(script, `touch ${launches}/$CONTAINER_ID; until [ -e ${control}/go ]; do sleep 0.05; done`);

  // Two of the three tasks fit beside the master, so the third must be asked for again.
  const run = distributedShell(`sh ${script}`, 3, { confDir: cluster.confDir });
  await expect.poll(() => readdir(launches), { timeout: 120_000 }).toHaveLength(2);
  await cluster.fault({ kind: 'kill', target: 'rm1' });
  await writeFile(join(control, 'go'), '');
  await cluster.fault({ kind: 'restart', target: 'rm1' });
  await run;

  expect((await readdir(launches)).map((id) => id.replace(/_\d{13}_0001/, '')).sort()).toEqual([
    'container_01_000002',
    'container_01_000003',
    'container_e01_01_000001',
  ]);
});
