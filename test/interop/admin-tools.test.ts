import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../../services/cluster/index.ts';
import { Configuration } from '../../shared/config/configuration.ts';
import { admin } from '../support/admin.ts';
import { runJavaFile } from './harness/index.ts';

const DRIVER = fileURLToPath(new URL('admin/AdminScript.java', import.meta.url));

/** It leaves the cluster as it found it. */
const SCRIPT = `
dfsadmin -report
dfsadmin -report -dead -decommissioning -slownodes
dfsadmin -printTopology
dfsadmin -safemode get
dfsadmin -saveNamespace
dfsadmin -safemode enter
dfsadmin -report -dead
dfsadmin -saveNamespace
dfsadmin -saveNamespace -beforeShutdown
dfsadmin -rollEdits
dfsadmin -setQuota 5 /d
dfsadmin -safemode LEAVE
dfsadmin -safemode wait
dfsadmin -safemode sideways
dfsadmin -safemode
dfsadmin -rollEdits
dfsadmin -refreshNodes
dfsadmin -refreshNodes now
dfsadmin -listOpenFiles
dfsadmin -listOpenFiles -path /d
dfsadmin -listOpenFiles -blockingDecommission
dfsadmin -listOpenFiles -path
dfsadmin -setBalancerBandwidth 10m
dfsadmin -setBalancerBandwidth -1
dfsadmin -setBalancerBandwidth 1.5m
dfsadmin -setBalancerBandwidth 5x
dfsadmin -setQuota 1k /d /missing /d/a /none*
dfsadmin -setQuota 0 /d
dfsadmin -setQuota 5
dfsadmin -setSpaceQuota 10t /d*
dfsadmin -setSpaceQuota 1.5g /d
dfsadmin -setSpaceQuota 1g -storageType ssd /d
dfsadmin -setSpaceQuota 0 -storageType SSD /d
dfsadmin -setSpaceQuota 1g -storageType TAPE /d
dfsadmin -setSpaceQuota 1g -storageType RAM_DISK /d
dfsadmin -clrSpaceQuota -storageType SSD /d
dfsadmin -clrSpaceQuota /d
dfsadmin -clrQuota /d
dfsadmin -allowSnapshot /d
dfsadmin -allowSnapshot /missing
dfsadmin -disallowSnapshot /d
dfsadmin -disallowSnapshot /s
lsSnapshottableDir
lsSnapshot /s
lsSnapshot /d
snapshotDiff /s one .snapshot/two
snapshotDiff /s two .
storagepolicies -listPolicies
storagepolicies -getStoragePolicy -path /d/a
storagepolicies -setStoragePolicy -path /d -policy warm
storagepolicies -getStoragePolicy -path /d/a
storagepolicies -getStoragePolicy -path /missing
storagepolicies -getStoragePolicy -path
storagepolicies -setStoragePolicy -path /d -policy TEPID
storagepolicies -setStoragePolicy -path /missing -policy HOT
storagepolicies -unsetStoragePolicy -path /d`
  .trim()
  .split('\n');

/** Figures that change from moment to moment, and the names that a resolver gives to loopback addresses. */
function steady({ exitCode, stdout, stderr }) {
  const masked = stdout
    .replace(/^((?:Present Capacity|DFS Remaining|Non DFS Used): )\d+ \([\d.]+ [KMGT]?B\)$/gm, '$1BYTES')
    .replace(/^(DFS Remaining%: )\d+\.\d\d%$/gm, '$1PERCENT')
    .replace(/^(Last contact: )\w{3} \w{3} \d\d \d\d:\d\d:\d\d/gm, '$1TIME')
    .replace(/(Xceivers:|txid) \d+/g, '$1 N')
    .replace(/(:\d+) \(\S+\)/g, '$1 (HOST)');
  return { exitCode, stdout: masked, stderr };
}

test("prints what Hadoop's admin tools print", { timeout: 180_000 }, async () => {
  // One node on each rack, since Hadoop lists a rack's nodes in the order of their hashes.
  const cluster = await startCluster({ nodes: 3, racks: 3 });
  onTestFinished(() => cluster.stop());
  const { fs } = cluster;
  for (const path of ['/d/a', '/s/moved', '/s/gone']) await fs.writeFile(path, 'x'.repeat(1000));
  await fs.create('/open');
  await fs.snapshots.allow('/s');
  await fs.snapshots.create('/s', 'one');
  await fs.rename('/s/moved', '/s/renamed');
  await fs.delete('/s/gone');
  await fs.mkdirs('/s/new');
  await fs.snapshots.create('/s', 'two');
  await expect.poll(async () => (await fs.admin.stats()).used, { timeout: 30_000 }).toBe(9000);

  const theirs = await runJavaFile(DRIVER, SCRIPT, cluster.confDir);
  const config = new Configuration({ 'fs.defaultFS': cluster.hdfs });
  expect(theirs[0].stdout).toContain('Live datanodes (3):');
  for (const [index, line] of SCRIPT.entries()) {
    expect.soft(steady(await admin(line, { config })), line).toEqual(steady(theirs[index]));
  }
});
