// Our driver, ApplicationMaster and executors, on Apache's HDFS and YARN.
import { userInfo } from 'node:os';
import { dirname } from 'node:path';
import { create as createTar } from 'tar';
import { afterAll, expect, test } from 'vitest';
import { Configuration } from '../../shared/config/configuration.ts';
import { HdfsClient } from '../../shared/hdfs/index.ts';
import { createRealHost } from '../../shared/host/real/index.ts';
import { parseApplicationId, YarnClient } from '../../shared/yarn/index.ts';
import { attemptCommand, BUILT_CLI, scratchFolder } from '../support/cli.ts';
import * as data from '../support/example-data.ts';
import { writeShippedJob } from '../support/shipped-job.ts';
import { countWords } from '../support/words.ts';
import { startMiniCluster } from './harness/index.ts';

const peer = await startMiniCluster({
  dataNodes: 1,
  nodeManagers: 2,
  set: {
    'yarn.log-aggregation-enable': 'true',
    'yarn.resourcemanager.nodemanagers.heartbeat-interval-ms': '100',
  },
});
const access = { config: new Configuration(peer.settings), user: userInfo().username };
const fs = new HdfsClient(createRealHost(), access);
const yarn = new YarnClient(createRealHost(), access);
afterAll(async () => {
  fs.close();
  yarn.close();
  await peer.stop();
});
await data.writeExampleInputs(fs);

const WITH_NODE = ['--node-archive', 'hdfs:///apps/node.tar'];
const nodeRelease = createTar({ cwd: dirname(process.execPath), prefix: 'node-release/bin', follow: true }, [
  'node',
]);
await fs.writeFile('/apps/node.tar', nodeRelease);

const minidoop = (args: string[], cwd?: string) =>
  attemptCommand(process.execPath, [BUILT_CLI, '--hadoop-conf', peer.confDir, ...args], { cwd });

async function submit(mode: string, args: string[], cwd?: string) {
  const { exitCode, stderr } = await minidoop(['submit', '--deploy-mode', mode, ...args], cwd);
  expect(exitCode, stderr).toBe(0);
  const id = /application_\d+_\d+/.exec(stderr)[0];
  expect(await yarn.report(parseApplicationId(id))).toMatchObject({
    state: 'FINISHED',
    finalStatus: 'APP_SUCCEEDED',
  });
  expect(await fs.exists(`.minidoopStaging/${id}`)).toBe(false);
  return id;
}

const savedPairs = async (folder: string) =>
  (await data.savedParts(fs, folder)).flat().map((line) => line.split('\t'));

test.each([
  ['client', WITH_NODE],
  ['cluster', []],
])('word count runs unchanged in %s mode, with the options %j', async (mode, options) => {
  await submit(mode, [...options, data.examplePath('word-count'), '/in/text', `/counts-${mode}`]);
  const counts = (await savedPairs(`/counts-${mode}`)).map(([word, count]) => [word, Number(count)] as const);
  expect(new Map(counts)).toEqual(countWords(data.text));
});

test.each(['client', 'cluster'])('PageRank runs unchanged in %s mode', async (mode) => {
  await submit(mode, [data.examplePath('page-rank'), '/in/links', '3', `/ranks-${mode}`]);
  const ranks = data.ranksAfter(3);
  const saved = await savedPairs(`/ranks-${mode}`);
  expect(saved.map(([page]) => page).sort()).toEqual([...ranks.keys()].sort());
  for (const [page, rank] of saved) expect(Number(rank)).toBeCloseTo(ranks.get(page), 10);
});

test('Node.js, packages, files and variables are shipped, and logs and history come back', async () => {
  const cwd = await scratchFolder();
  const job = await writeShippedJob(cwd);
  const options = [...WITH_NODE, '--conf', 'spark.eventLog.enabled=true'];
  const id = await submit('cluster', [...options, ...job.args], cwd);

  const driverOutput = async () =>
    (await minidoop(['yarn', 'logs', '-applicationId', id, '-am', '-1'])).stdout;
  await expect.poll(driverOutput, { timeout: 60_000, interval: 500 }).toContain(job.output('shipped'));
  expect(JSON.parse((await minidoop(['history', '--json', id])).stdout)).toMatchObject({
    status: 'succeeded',
  });
});
