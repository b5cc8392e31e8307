// One script, run by FsShell on Apache's HDFS and by our `dfs` on minidoop.
import { mkdir, readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../../services/cluster/index.ts';
import { findClientConfig } from '../../shared/config/edge/client-config.ts';
import { connect } from '../../shared/hdfs/edge/index.ts';
import { digest } from '../../shared/util/digest.ts';
import { scratchFolder } from '../support/cli.ts';
import { dfs } from '../support/dfs.ts';
import { noise } from '../support/noise.ts';
import { readScript } from './dfs/script.ts';
import { runJavaFile, startMiniCluster } from './harness/index.ts';

const MIB = 1024 * 1024;
const SCRIPT_RUNNER = fileURLToPath(new URL('dfs/FsShellScript.java', import.meta.url));
const SETTINGS = {
  'dfs.blocksize': '1m',
  'dfs.ls.limit': '4',
  'dfs.heartbeat.interval': '1',
  'dfs.client.block.write.locateFollowingBlock.initial.delay.ms': '10',
  'hadoop.user.group.static.mapping.overrides': 'alice=staff,dev;bob=ops;carol=',
};

type Outcome = { exitCode: number; stdout: string; stderr: string };
type Steps = ReturnType<typeof readScript>;

const hash = (bytes: Buffer) => digest('sha256', bytes).toString('hex');

test('dfs on minidoop prints, exits and leaves local files just as FsShell does on HDFS', async () => {
  const local = await scratchFolder();
  const expected = await runOnHadoop(local);
  const actual = await runOnMinidoop(local);

  for (const [index, outcome] of actual.outcomes.entries()) {
    expect.soft(outcome, outcome.line).toEqual(expected.outcomes[index]);
  }
  expect(actual.files).toEqual(expected.files);
}, 600_000);

async function runOnHadoop(local: string) {
  const { confDir, stop } = await startMiniCluster({ dataNodes: 3, set: SETTINGS });
  onTestFinished(stop);
  return runScript(confDir, local, async (steps) => {
    const stepsFile = join(local, 'steps.json');
    await writeFile(stepsFile, JSON.stringify(steps));
    return runJavaFile(SCRIPT_RUNNER, [stepsFile, join(local, 'formats')], confDir);
  });
}

async function runOnMinidoop(local: string) {
  const cluster = await startCluster({ nodes: 3, racks: 1, set: SETTINGS, onWarning: () => {} });
  onTestFinished(() => cluster.stop());
  const config = await findClientConfig({ hadoopConf: cluster.confDir });
  return runScript(cluster.confDir, local, async (steps) => {
    const outcomes: Outcome[] = [];
    for (const { args, input, user } of steps) outcomes.push(await dfs(args, { config, input, user }));
    return outcomes;
  });
}

async function runScript(hadoopConf: string, local: string, run: (steps: Steps) => Promise<Outcome[]>) {
  const url = await prepareCluster(hadoopConf);
  const folder = join(local, 'files');
  await writeLocalFiles(folder);
  const steps = readScript({ $L: folder, $F: join(local, 'formats'), $URL: url });
  const outcomes = (await run(steps)).map(({ exitCode, stdout, stderr }, index) => ({
    line: steps[index].line,
    exitCode,
    stdout: masked(stdout, url),
    stderr: masked(stderr, url),
  }));
  return { outcomes, files: await hashesUnder(join(folder, 'out')) };
}

async function prepareCluster(hadoopConf: string) {
  const fs = await connect({ hadoopConf });
  for (const { path } of await fs.list('/')) await fs.delete(path, { recursive: true });
  await fs.mkdirs('/snap');
  await fs.snapshots.allow('/snap');
  await fs.mkdirs('/quota');
  await fs.quotas.set('/quota', { names: 4, spaceBytes: 8 * MIB });
  await fs.quotas.setForType('/quota', 'SSD', MIB);
  fs.close();
  return fs.url;
}

/** Leaves out what must differ: the address, the present time, the size of the disks, and log lines. */
function masked(text: string, url: string) {
  return text
    .replaceAll(url, '$URL')
    .replace(/^\S+ \S+ (INFO|WARN) .*\n/gm, '')
    .replace(/(?!2001)\d{4}-\d\d-\d\d \d\d:\d\d/g, 'NOW')
    .replace(/^Filesystem .*/s, (table) => table.replace(/[\d.]+( [KMGT])?/g, 'N').replace(/ +/g, ' '))
    .replace(/^Generic options supported.*?\[commandOptions\]\n/ms, 'GENERIC OPTIONS\n');
}

async function writeLocalFiles(folder: string) {
  await rm(folder, { recursive: true, force: true });
  await mkdir(join(folder, 'out'), { recursive: true });
  const files = {
    small: 'small\n',
    empty: '',
    lines: Array.from({ length: 300 }, (_, index) => `line ${index}\n`).join(''),
    large: noise(1.5 * MIB),
    'tree/small': 'another\n',
    'tree/sub/old': 'old\n',
    'tree/sub/new': noise(1023),
    'movable/one': '1',
    'movable/two': '2',
    'movable/tree/sub/three': '3',
  };
  for (const [index, [name, content]] of Object.entries(files).entries()) {
    const path = join(folder, name);
    const time = new Date(2001, 0, 1 + index);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { mode: 0o640 });
    await utimes(path, time, time);
  }
}

async function hashesUnder(folder: string) {
  const hashes: Record<string, string> = {};
  for (const name of await readdir(folder, { recursive: true })) {
    const path = join(folder, name);
    hashes[name] = (await stat(path)).isDirectory() ? 'directory' : hash(await readFile(path));
  }
  return hashes;
}
