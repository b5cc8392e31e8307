// Other people's YARN applications, unmodified and at their default sizes, given only our `confDir`.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type RunningCluster, startCluster } from '../../services/cluster/index.ts';
import { BUILT_CLI, scratchFolder } from '../support/cli.ts';
import { countWords, sampleText } from '../support/words.ts';
import { distributedShell, findJar, installPython, runTool, startJava } from './harness/index.ts';

const TEXTS = [sampleText(2000), sampleText(700)];
const COUNTS = countWords(TEXTS.join(''));
/** These JVMs live for seconds, and would spend most of them compiling. */
const QUICK_START = '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC';

let cluster: RunningCluster;
let env: Record<string, string>;

beforeAll(async () => {
  cluster = await startCluster({ set: { 'yarn.nodemanager.admin-env': `JAVA_TOOL_OPTIONS=${QUICK_START}` } });
  env = { HADOOP_CONF_DIR: cluster.confDir, JAVA_TOOL_OPTIONS: QUICK_START };
  for (const [index, text] of TEXTS.entries()) await cluster.fs.writeFile(`/texts/${index}`, text);
});
afterAll(() => cluster.stop());

async function partsOf(folder: string): Promise<Buffer[]> {
  const parts = (await cluster.fs.list(folder)).filter(({ name }) => name.startsWith('part-'));
  return Promise.all(parts.map(({ name }) => cluster.fs.readFile(`${folder}/${name}`)));
}

async function expectWordCounts(folder: string) {
  const lines = (await partsOf(folder)).join('').trimEnd().split('\n');
  expect(lines.sort()).toEqual([...COUNTS].map((pair) => pair.join('\t')).sort());
}

/** The logs of the application that a client's output names. They are gathered a moment after it has ended. */
function logsOf({ stderr }) {
  const [id] = /application_\d+_\d+/.exec(stderr);
  const args = [BUILT_CLI, 'yarn', 'logs', '-applicationId', id];
  const read = () => runTool(process.execPath, args, { env: cluster.env }).then(({ stdout }) => stdout);
  return expect.poll(read, { interval: 500, timeout: 60_000 });
}

test('distributed shell', async () => {
  const run = await distributedShell('expr 6 + 36', 2, { confDir: cluster.confDir, env });
  await logsOf(run).toSatisfy((logs) => logs.match(/^42$/gm)?.length === 2);
});

describe('MapReduce', () => {
  async function example(user: string, ...args: string[]) {
    const jar = await findJar('hadoop-mapreduce-examples');
    const client = await startJava('org.apache.hadoop.util.RunJar', [jar, ...args], {
      confDir: cluster.confDir,
      env: { ...env, HADOOP_USER_NAME: user },
      // As for a user, it is the one in `confDir`.
      jvmOptions: ['-Dlog4j.configuration=log4j.properties'],
    });
    return client.success();
  }

  test('wordcount, with a compressed shuffle to two reducers', async () => {
    const flags = ['-Dmapreduce.job.reduces=2', '-Dmapreduce.map.output.compress=true'];
    const run = await example('alice', 'wordcount', ...flags, '/texts', '/tmp/counts');
    await expectWordCounts('/tmp/counts');
    expect(run.stderr).toMatch(/Shuffled Maps =4\s+Failed Shuffles=0/);
    await logsOf(run).toMatch(/about to shuffle output of map/);
  });

  test('teragen, terasort and teravalidate', async () => {
    const [rows, rowBytes, keyBytes] = [50_000, 100, 10];
    await example('bob', 'teragen', `${rows}`, '/tmp/tera/in');
    await example('bob', 'terasort', '-Dmapreduce.job.reduces=2', '/tmp/tera/in', '/tmp/tera/out');
    await example('bob', 'teravalidate', '/tmp/tera/out', '/tmp/tera/report');

    const input = Buffer.concat(await partsOf('/tmp/tera/in'));
    expect(input).toHaveLength(rows * rowBytes);
    const records = Array.from({ length: rows }, (_, row) =>
      input.subarray(row * rowBytes, (row + 1) * rowBytes),
    );
    const sorted = Buffer.concat(records.sort((a, b) => a.compare(b, 0, keyBytes, 0, keyBytes)));
    expect(Buffer.concat(await partsOf('/tmp/tera/out')).equals(sorted)).toBe(true);
    expect((await partsOf('/tmp/tera/report')).join('')).toMatch(/^checksum\t[0-9a-f]+\n$/);
  });
});

describe('Spark’s word count', () => {
  const script = fileURLToPath(new URL('yarn-applications/wordcount.py', import.meta.url));
  const printed = `distinct words: ${COUNTS.size}`;

  async function submit(flags: string[], output: string) {
    const { sparkSubmit, sparkEnv } = await installPython();
    const args = ['--master', 'yarn', ...flags, script, '/texts', output];
    const run = await runTool(sparkSubmit, args, {
      cwd: await scratchFolder(),
      env: { ...sparkEnv, ...env },
    });
    await expectWordCounts(output);
    return run;
  }

  test('in client mode', async () => {
    // The other mode shows that Spark's jars can be shipped, which takes most of its time.
    const jars = `spark.yarn.jars=local:${join((await installPython()).sparkHome, 'jars', '*')}`;
    const run = await submit(['--conf', jars], '/spark/client');
    expect(run.stdout).toContain(printed);
    await logsOf(run).toMatch(/Finished task/);
  });

  test('in cluster mode', async () => {
    await logsOf(await submit(['--deploy-mode', 'cluster'], '/spark/cluster')).toContain(printed);
  });
});
