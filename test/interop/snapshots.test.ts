// Hadoop's Java client must see the same snapshots and quotas on minidoop as on HDFS.
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../../services/cluster/index.ts';
import { installHadoop, runTool, startMiniCluster } from './harness/index.ts';

const STORY = join(import.meta.dirname, 'snapshots', 'SnapshotStory.java');

test('diffs, reads, summaries and refusals are the same as on HDFS', async () => {
  const hadoop = await startMiniCluster({ dataNodes: 1, set: { 'dfs.heartbeat.interval': '1' } });
  onTestFinished(() => hadoop.stop());
  const cluster = await startCluster({ nodes: 1, racks: 1 });
  onTestFinished(() => cluster.stop());

  const { javaHome, classpath } = await installHadoop();
  const urls = [hadoop.settings['fs.defaultFS'], cluster.fs.url];
  const paths = [cluster.confDir, classpath].join(delimiter);
  const { stdout } = await runTool(join(javaHome, 'bin', 'java'), ['-cp', paths, STORY, ...urls]);

  const [, onHadoop, onMinidoop] = stdout.split('=====\n');
  expect(onHadoop).toContain('QuotaByStorageTypeExceededException');
  expect(onMinidoop).toBe(onHadoop);
});
