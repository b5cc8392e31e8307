// Hadoop's own `yarn rmadmin` and minidoop's run one script on one minidoop cluster, and must print the same.
import { writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { rmadmin } from '../../services/cli/yarn/rmadmin/index.ts';
import { startCluster } from '../../services/cluster/index.ts';
import { findClientConfig } from '../../shared/config/edge/client-config.ts';
import { formatSiteXml } from '../../shared/config/site-xml.ts';
import { createRealHost } from '../../shared/host/real/index.ts';
import { YarnClient } from '../../shared/yarn/index.ts';
import { scratchFolder } from '../support/cli.ts';
import { runCaptured } from '../support/dfs.ts';
import { runJavaFile } from './harness/index.ts';

const DRIVER = fileURLToPath(new URL('admin/AdminScript.java', import.meta.url));

/** A second run gives the same answers. NODE is nm1, by host and port. */
const SCRIPT = `
-getGroups ann nobody
-getGroups
-refreshQueues
-refreshNodes -g 10 -client
-refreshNodes -graceful -server
-refreshNodes -g soon -server
-refreshNodes -g 10
-refreshNodes
-addToClusterNodeLabels gpu,spot(exclusive=false)
-addToClusterNodeLabels spot
-addToClusterNodeLabels spot(shared)
-addToClusterNodeLabels _x
-addToClusterNodeLabels
-replaceLabelsOnNode nm1=gpu
-replaceLabelsOnNode NODE=spot -failOnUnknownNodes
-replaceLabelsOnNode nm9=gpu -failOnUnknownNodes
-replaceLabelsOnNode nm1=ssd
-replaceLabelsOnNode nm1=gpu,spot
-replaceLabelsOnNode
-removeFromClusterNodeLabels gpu
-removeFromClusterNodeLabels gpu
-removeFromClusterNodeLabels ,
-updateNodeResource NODE 4096 2 0
-updateNodeResource NODE memory-mb=3Gi,vcores=3
-updateNodeResource NODE 4096 -2
-updateNodeResource NODE 4096
-updateNodeResource NODE gpus=1
-updateNodeResource NODE
-updateNodeResource nm9:1 4096 2
-help -refreshNodes
-refreshQueue`
  .trim()
  .split('\n');

/** The lists of commands and of generic options are each tool's own, and so is Hadoop's log. */
function steady({ exitCode, stdout, stderr }) {
  return {
    exitCode,
    stdout,
    stderr: stderr
      .replace(/^[\d-]+ [\d:,]+ INFO .*\n/gm, '')
      .replace(/(Usage: yarn rmadmin\n|Generic options supported).*/s, '$1'),
  };
}

test("Hadoop's RMAdminCLI administers the cluster, and prints what minidoop's does", async () => {
  const exclude = join(await scratchFolder(), 'exclude');
  await writeFile(exclude, 'nm2\n');
  const cluster = await startCluster({
    nodes: 2,
    set: { 'hadoop.user.group.static.mapping.overrides': 'ann=dev,ops' },
  });
  onTestFinished(() => cluster.stop());
  const config = await findClientConfig({ dir: cluster.dir });
  const yarn = new YarnClient(createRealHost(), { config, user: userInfo().username });
  onTestFinished(() => yarn.close());
  const nodes = async () => (await yarn.nodes([])).sort((a, b) => a.rack.localeCompare(b.rack));
  const { host, port } = (await nodes())[0].nodeId;
  const script = SCRIPT.map((line) => line.replace('NODE', `${host}:${port}`));

  const edit = (file, values) => writeFile(join(cluster.confDir, file), formatSiteXml(values));
  await edit('yarn-site.xml', { ...config.toRecord(), 'yarn.resourcemanager.nodes.exclude-path': exclude });
  await edit('capacity-scheduler.xml', {
    'yarn.scheduler.capacity.root.queues': 'a',
    'yarn.scheduler.capacity.root.a.capacity': '90',
  });

  const lines = [...script, '-refreshServiceAcl'].map((line) => `rmadmin ${line}`);
  const theirs = await runJavaFile(DRIVER, lines, cluster.confDir);
  expect(await nodes()).toMatchObject([
    { state: 'NS_RUNNING', labels: ['spot'], capability: { memoryMb: 3072, vcores: 3 } },
    { state: 'NS_DECOMMISSIONED' },
  ]);
  expect(theirs[2].stderr).toMatch(/Failed to re-init queues : .*root/);
  expect(theirs.at(-1)).toMatchObject({
    exitCode: 255,
    stderr: expect.stringContaining('method refreshServiceAcls'),
  });
  for (const [index, line] of script.entries()) {
    const ours = await runCaptured(rmadmin, line.split(' '), { config });
    expect.soft(steady(ours), line).toEqual(steady(theirs[index]));
  }
});
