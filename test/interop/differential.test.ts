// Hadoop's Java client does the same random things to minidoop and to Apache's MiniDFSCluster.
// SEEDS=7,22 replays those seeds, and SEEDS=1..500 searches further.
import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../../services/cluster/index.ts';
import { seedsToRun } from '../support/seeds.ts';
import { runJava, startMiniCluster } from './harness/index.ts';

const SEEDS = seedsToRun('1..30');
const STEPS = 150;
const DATA_NODES = 3;

const BOTH = {
  'hadoop.user.group.static.mapping.overrides': 'alice=staff,ops;bob=staff;carol=',
  'dfs.namenode.fs-limits.min-block-size': '512',
  'dfs.ls.limit': '5',
};

const CLIENT = {
  'dfs.checksum.combine.mode': 'COMPOSITE_CRC',
  // Whether a pipeline is short depends on how far re-replication has come.
  'dfs.client.block.write.replace-datanode-on-failure.policy': 'NEVER',
  'dfs.client.block.write.locateFollowingBlock.initial.delay.ms': '2',
  'dfs.client.block.write.locateFollowingBlock.retries': '14',
};

const HADOOP = {
  // Each block recovery waits for a heartbeat.
  'dfs.heartbeat.interval': '100ms',
  'dfs.namenode.redundancy.considerLoad': 'false',
};

test('minidoop and HDFS give the same results, exception classes and trees', async () => {
  const hadoop = await startMiniCluster({ dataNodes: DATA_NODES, set: { ...BOTH, ...HADOOP } });
  onTestFinished(() => hadoop.stop());
  const minidoop = await startCluster({ nodes: DATA_NODES, racks: 1, set: { ...BOTH, ...CLIENT } });
  onTestFinished(() => minidoop.stop());

  const args = [hadoop.settings['fs.defaultFS'], minidoop.hdfs, `${STEPS}`, ...SEEDS.map(String)];
  const { exitCode, stdout, stderr } = await runJava('Differential', args, {
    confDir: minidoop.confDir,
    logLevel: 'ERROR',
    jvmOptions: ['-XX:TieredStopAtLevel=1'],
  });
  expect(exitCode, stderr).toBe(0);

  const { compared, outcomes, differences } = JSON.parse(stdout);
  const examples = Object.entries(differences).map(([kind, example]) => `${kind}\n${example}\n`);
  expect(examples.length, examples.join('\n')).toBe(0);
  expect(compared).toBeGreaterThan(STEPS * SEEDS.length);
  if (!process.env.SEEDS) {
    const neverSucceeded = Object.keys(outcomes).filter((kind) => !outcomes[kind].includes('ok'));
    expect(neverSucceeded).toEqual([]);
  }
});
