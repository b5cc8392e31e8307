import { expect, test } from 'vitest';
import { logs } from '../../../services/cli/yarn/logs/index.ts';
import { Input } from '../../../shared/formats/input.ts';
import { seededRandom } from '../../../shared/host/seeded-random.ts';
import { sleep } from '../../../shared/host/time.ts';
import { YarnClient } from '../../../shared/yarn/index.ts';
import { encodeNumber, readNumber } from '../../../shared/yarn/logs/tfile.ts';
import { submitCommand } from '../../support/applications.ts';
import { runCaptured } from '../../support/dfs.ts';
import { withSimulatedCluster } from '../../support/simulated-cluster.ts';

const BIG = seededRandom('log').bytes(2.5 * 2 ** 20);

const writing =
  (files, end = async () => 1) =>
  async (host, { env }) => {
    for (const [name, content] of Object.entries(files))
      await host.disk.writeFile(`${env.LOG_DIRS}/${name}`, Buffer.from(content));
    return end();
  };
const programs = {
  small: writing({ stderr: '', stdout: 'hello world\n', 'né😀.log': 'odd' }),
  big: writing({ big: BIG, last: 'after' }),
  stuck: writing({ stdout: 'so far' }, () => new Promise(() => {})),
};

function withLogs(set, body) {
  return withSimulatedCluster({ nodes: 1, racks: 1, set, programs: (name) => programs[name] }, (world) => {
    const { host, config } = world;
    const yarn = new YarnClient(host, { config, user: 'alice' });
    const run = async (command, options = {}) => {
      const application = await submitCommand(yarn, command, options);
      await yarn.waitFor(application.id);
      return application;
    };
    const cli = (args, user = 'alice') => runCaptured(logs, args.split(' '), { host, config, user });
    return body({ ...world, yarn, run, cli });
  });
}

const typesIn = ({ stdout }) => [...stdout.matchAll(/^LogType:(.*)/gm)].map(([, name]) => name);

test("logs are there the moment that an application ends, in Hadoop's places and for its user alone", () =>
  withLogs({}, async ({ fs, yarn, run, cli }) => {
    const { id, name, masterOf } = await run('small');
    expect((await yarn.report(id)).logAggregation).toBe('LOG_RUNNING');
    const printed = await cli(`-applicationId ${name}`);
    expect(printed).toMatchObject({ exitCode: 0, stderr: '' });
    expect(typesIn(printed)).toEqual(['né😀.log', 'stderr', 'stdout']);

    const folder = `/tmp/logs/alice/bucket-logs-tfile/0001/${name}`;
    const [file] = await fs.list(folder);
    expect(printed.stdout).toContain(
      `Container: ${masterOf()} on ${file.name}\nLogAggregationType: AGGREGATED\n`,
    );
    expect([
      await fs.stat('/tmp/logs'),
      await fs.stat('/tmp/logs/alice'),
      await fs.stat(folder),
      file,
    ]).toMatchObject([
      { mode: 0o1777 },
      { mode: 0o770, owner: 'alice' },
      { mode: 0o770, owner: 'alice' },
      { mode: 0o640, owner: 'alice' },
    ]);
    expect(await cli(`-applicationId ${name}`, 'bob')).toMatchObject({
      exitCode: 255,
      stdout: '',
      stderr: expect.stringContaining('Permission denied: user=bob'),
    });
  }));

test('options pick containers, files and bytes, and mistakes are named', () =>
  withLogs({}, async ({ run, cli }) => {
    const { name, masterOf } = await run('small', { maxAttempts: 2 });
    const containers = async (args) =>
      (await cli(`${args} -log_files stdout`)).stdout.match(/(?<=^Container: )\S+/gm);
    const application = `-applicationId ${name}`;
    expect(await containers(application)).toEqual([masterOf(1), masterOf(2)]);
    expect(await containers(`${application} -am -1`)).toEqual([masterOf(2)]);
    expect(await containers(`-containerId ${masterOf(1)}`)).toEqual([masterOf(1)]);
    expect(
      await containers(`-applicationAttemptId ${name.replace('application', 'appattempt')}_000002`),
    ).toEqual([masterOf(2)]);
    expect(typesIn(await cli(`${application} -am 1 -log_files_pattern ^std`))).toEqual(['stderr', 'stdout']);
    expect((await cli(`${application} -size 5`)).stdout).toContain('LogLength:12\nLogContents:\nhello\nEnd');

    for (const [args, message] of [
      ['-applicationId nonsense', 'Invalid ApplicationId specified'],
      ['-applicationId application_1_0009', 'Could not locate application logs for application_1_0009'],
      ['-applicationId', 'Missing argument for option: applicationId'],
      ['-appOwner alice', 'one of them must be specified'],
      [`${application} -colour`, 'Unrecognized option: -colour'],
      [`${application} -am 3`, 'exceeds the number of AM containers (2)'],
      [`${application} -am 0`, 'Invalid input for option -am'],
      [`${application} -log_files syslog`, 'Can not find any log file matching the pattern: [syslog]'],
      [`${application} -log_files_pattern (`, 'Invalid value for -log_files_pattern'],
      [`${application} -nodeAddress a:1`, 'Should at least provide ContainerId!'],
      [`${application} -containerId container_1_0009_01_000001`, 'does not have the container'],
    ]) {
      expect(await cli(args)).toMatchObject({ exitCode: 255, stderr: expect.stringContaining(message) });
    }
  }));

test('a log of several chunks comes back whole, unless it passes the limit', () =>
  withLogs({}, async ({ run, cli }) => {
    const application = `-applicationId ${(await run('big')).name}`;
    expect((await cli(application)).stdoutBytes.includes(BIG)).toBe(true);
    const tails = await cli(`${application} -size -100 -size_limit_mb 1`);
    expect(
      tails.stdoutBytes.includes(Buffer.concat([Buffer.from('LogContents:\n'), BIG.subarray(-100)])),
    ).toBe(true);
    expect(tails.stdout).toContain('LogContents:\nafter\n');
    expect(await cli(`${application} -size_limit_mb 2`)).toMatchObject({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringContaining('The log size limit is 2MB'),
    });
  }));

test('a damaged file is named, and the others are still read', () =>
  withLogs({}, async ({ fs, run, cli }) => {
    const { name } = await run('small');
    await cli(`-applicationId ${name}`);
    await fs.writeFile(`/tmp/logs/alice/bucket-logs-tfile/0001/${name}/a_1`, 'rubbish');
    expect(await cli(`-applicationId ${name}`)).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('hello world'),
      stderr: expect.stringMatching(/^Skipping empty or corrupt file .*a_1: It is not a TFile.*\n$/),
    });
  }));

test('logs outlast a NameNode that is down, and a NodeManager that restarts', () =>
  withLogs({}, async ({ cluster, host, yarn, cli }) => {
    const { id, name } = await submitCommand(yarn, 'stuck');
    await sleep(host.clock, 1000);
    await cluster.fault({ kind: 'kill', target: 'nn1' });
    await cluster.fault({ kind: 'restart', target: 'nm1' });
    await yarn.kill(id);
    await sleep(host.clock, 3000);
    await cluster.fault({ kind: 'restart', target: 'nn1' });
    expect((await cli(`-applicationId ${name}`)).stdout).toContain('so far');
  }));

test('an upload that is refused is reported', () =>
  withLogs({ 'yarn.nodemanager.remote-app-log-dir': '/closed' }, async ({ fs, run, cli }) => {
    await fs.mkdirs('/closed');
    expect(await cli(`-applicationId ${(await run('small')).name}`)).toMatchObject({
      exitCode: 255,
      stderr: expect.stringContaining('their aggregation has the status FAILED'),
    });
  }));

test('with aggregation off, nothing goes to HDFS', () =>
  withLogs({ 'yarn.log-aggregation-enable': 'false' }, async ({ fs, run, cli }) => {
    expect((await cli(`-applicationId ${(await run('small')).name}`)).stderr).toContain('is not enabled');
    expect(await fs.exists('/tmp/logs')).toBe(false);
  }));

test("TFile's numbers come back, at the edges of each form", async () => {
  for (let bits = 0; bits < 53; bits++) {
    for (const edge of [2 ** bits, 5 * 2 ** Math.min(bits, 50)]) {
      for (const value of [edge - 1, edge, -edge, -edge - 1])
        expect(await readNumber(new Input(encodeNumber(value)))).toBe(value);
    }
  }
});

test('a log that is shorter than its file says is shown as far as it goes', () =>
  withLogs({}, async ({ fs, run, cli }) => {
    const { name } = await run('small');
    await cli(`-applicationId ${name}`);
    const [{ path }] = await fs.list(`/tmp/logs/alice/bucket-logs-tfile/0001/${name}`);
    const damaged = (await fs.readFile(path, 'latin1')).replace('stdout\x00\x0212', 'stdout\x00\x0299');
    await fs.writeFile(path, Buffer.from(damaged, 'latin1'));
    expect(await cli(`-applicationId ${name}`)).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('LogLength:99\nLogContents:\nhello world'),
      stderr: expect.stringContaining('damaged or cut short'),
    });
  }));
