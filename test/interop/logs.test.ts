// `yarn logs`, ours beside Hadoop's, on each other's clusters.
import { userInfo } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { logs } from '../../services/cli/yarn/logs/index.ts';
import { findClientConfig } from '../../shared/config/edge/client-config.ts';
import { createRealHost } from '../../shared/host/real/index.ts';
import { YarnClient } from '../../shared/yarn/index.ts';
import { submitCommand } from '../support/applications.ts';
import { scratchCli } from '../support/cli.ts';
import { runCaptured } from '../support/dfs.ts';
import { runJava, startMiniCluster } from './harness/index.ts';

const LOGS_CLI = 'org.apache.hadoop.yarn.client.cli.LogsCLI';
/** Its first log fills more than one of a TFile's chunks. */
const COMMAND = 'seq 200000 ><LOG_DIR>/stdout; printf done ><LOG_DIR>/stderr; exec sleep 600';

/** Starts the command on the cluster, and waits until it has written its logs. */
async function startApplication(confDir: string) {
  const config = await findClientConfig({ hadoopConf: confDir });
  const yarn = new YarnClient(createRealHost(), { config, user: userInfo().username });
  onTestFinished(() => yarn.close());
  const { id, name } = await submitCommand(yarn, COMMAND);
  const ours = (...args: string[]) => runCaptured(logs, ['-applicationId', name, ...args], { config });
  await expect.poll(async () => (await ours('-size', '9')).stdout, { timeout: 60_000 }).toContain('\ndone');

  const expectSameAsHadoop = async (...args: string[]) => {
    const { exitCode, stdout, stderr } = await ours(...args);
    expect(stderr).toBe('');
    const hadoop = await runJava(LOGS_CLI, ['-applicationId', name, ...args], { confDir, logLevel: 'ERROR' });
    expect({ exitCode, stdout }, hadoop.stderr).toEqual({ exitCode: hadoop.exitCode, stdout: hadoop.stdout });
    return stdout;
  };
  return { kill: () => yarn.kill(id), expectSameAsHadoop };
}

test("Hadoop's yarn logs reads ours, from the node and from HDFS", async () => {
  const { confDir } = await (await scratchCli()).up(
    '--nodes',
    '1',
    '--set',
    'yarn.acl.enable=true',
    '--set',
    'yarn.admin.acl=nobody',
  );
  const { kill, expectSameAsHadoop } = await startApplication(confDir);
  expect(await expectSameAsHadoop('-log_files', 'stdout', '-size', '-14')).toContain(
    ':\n199999\n200000\nEnd',
  );
  await kill();
  expect(await expectSameAsHadoop('-am', '1')).toContain('\n200000\n');
  expect(await expectSameAsHadoop('-show_container_log_info')).toContain('AGGREGATED');
});

test("ours reads Hadoop's, from the node and compressed in HDFS", async () => {
  const peer = await startMiniCluster({
    dataNodes: 1,
    nodeManagers: 1,
    set: { 'yarn.log-aggregation-enable': 'true', 'yarn.nodemanager.log-aggregation.compression-type': 'gz' },
  });
  onTestFinished(() => peer.stop());
  const { kill, expectSameAsHadoop } = await startApplication(peer.confDir);
  await kill();
  expect(await expectSameAsHadoop()).toContain('\n200000\n');
});
