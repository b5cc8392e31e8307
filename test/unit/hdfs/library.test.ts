// minidoop/hdfs and cluster.fs, on a real cluster.
import { createReadStream } from 'node:fs';
import { userInfo } from 'node:os';
import { PassThrough, Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';
import { afterAll, expect, test } from 'vitest';
import { startCluster } from '../../../services/cluster/index.ts';
import { Configuration } from '../../../shared/config/configuration.ts';
import { connect } from '../../../shared/hdfs/edge/index.ts';
import { dfs } from '../../support/dfs.ts';
import { noise } from '../../support/noise.ts';

const proxy = `hadoop.proxyuser.${userInfo().username}`;
const cluster = await startCluster({
  nodes: 3,
  set: { [`${proxy}.hosts`]: '*', [`${proxy}.users`]: 'alice' },
});
const { fs } = cluster;
afterAll(() => cluster.stop());

test('streams write, append and read a range', async () => {
  const content = noise(600_000);
  await pipeline(Readable.from([content]), fs.createWriteStream('/stream'));
  await finished(fs.createAppendStream('/stream').end('tail'));
  expect((await buffer(fs.createReadStream('/stream', { end: 599_999 }))).equals(content)).toBe(true);
  expect(await text(fs.createReadStream('/stream', { start: 600_001, end: 600_002 }))).toBe('ai');
});

test('a failure to open is an error of the stream', async () => {
  const missing = { name: 'FileNotFoundException' };
  await expect(text(fs.createReadStream('/missing'))).rejects.toMatchObject(missing);
  await expect(finished(fs.createAppendStream('/missing').end('a'))).rejects.toMatchObject(missing);
});

test('connect finds the cluster by URL, folder or Hadoop configuration', async () => {
  await fs.writeFile('/found', 'yes');
  for (const where of [cluster.hdfs, { dir: cluster.dir }, { hadoopConf: cluster.confDir }]) {
    const client = await connect(where, { user: 'alice' });
    expect([client.homeDirectory, await client.readFile('/found', 'utf8')]).toEqual(['/user/alice', 'yes']);
    client.close();
  }
});

test('a view acts as its user, directly or through a proxy', async () => {
  await fs.mkdirs('/private', { mode: 0o700 });
  await expect(fs.as('alice').access('/private', 'r--')).rejects.toThrow('user=alice');
  await fs.acls.modify('/private', 'user:alice:rwx');
  await finished(fs.as('alice', { proxied: true }).createWriteStream('/private/hers').end('a'));
  expect(await fs.stat('/private/hers')).toMatchObject({ owner: 'alice' });
  await expect(fs.as('bob', { proxied: true }).stat('/')).rejects.toThrow('not allowed to impersonate bob');
});

test('snapshots are listed and compared', async () => {
  await fs.writeFile('/kept/old', 'a');
  await fs.snapshots.allow('/kept');
  await fs.snapshots.create('/kept', 'one');
  await fs.rename('/kept/old', '/kept/new');
  expect(await fs.snapshots.list('/kept')).toMatchObject([{ name: 'one', path: '/kept/.snapshot/one' }]);
  expect(await fs.snapshots.directories()).toMatchObject([{ path: '/kept', snapshotCount: 1 }]);
  expect(await fs.snapshots.diff('/kept', 'one')).toEqual([
    { kind: 'modified', path: '' },
    { kind: 'renamed', path: 'old', to: 'new' },
  ]);
});

test('dfs -tail -f prints what is added, until its file is gone', async () => {
  await fs.writeFile('/log', 'one ');
  const seen: string[] = [];
  const stdout = new PassThrough().on('data', (bytes) => seen.push(`${bytes}`));
  const config = new Configuration({ 'fs.defaultFS': cluster.hdfs });
  const run = dfs(['-tail', '-f', '-s', '5', '/log'], { config, stdout });
  await expect.poll(() => seen.join(''), { timeout: 30_000 }).toBe('one ');
  await fs.appendFile('/log', 'two');
  await expect.poll(() => seen.join(''), { timeout: 30_000 }).toBe('one two');
  await fs.delete('/log');
  expect(await run).toMatchObject({ exitCode: 1, stderr: 'tail: File does not exist: /log\n' });
});

test.each([
  ['Data must be text or bytes, not undefined', (path) => fs.writeFile(path, undefined)],
  ['Data must be text or bytes, not { a: 1 }', (path) => fs.writeFile(path, { a: 1 })],
  ['Data must be text or bytes, not 5', (path) => fs.appendFile(path, 5)],
  ['A length must be a whole number, not 2.5', (path) => fs.truncate(path, 2.5)],
  ['Replication must be a whole number, not 1.5', (path) => fs.setReplication(path, 1.5)],
  ["A mode must be a number such as 0o644, not '644'", (path) => fs.setMode(path, '644')],
  ['A mode must be a number such as 0o644, not -1', (path) => fs.writeFile(path, '', { mode: -1 })],
  ['A path must be a string, not undefined', (path) => fs.rename(path, undefined)],
])('a wrong argument leaves the file alone: %s', async (message, misuse) => {
  await fs.writeFile('/untouched', 'content');
  await expect(misuse('/untouched')).rejects.toMatchObject({ name: 'IllegalArgumentException', message });
  await fs.appendFile('/untouched', '!');
  expect(await fs.readFile('/untouched', 'utf8')).toBe('content!');
});

test('any typed array is written as its bytes, and a sequence of numbers is refused', async () => {
  await fs.writeFile('/typed', new Uint16Array([0x6161, 0x6262, 0x6363]).subarray(1));
  expect(await fs.readFile('/typed', 'utf8')).toBe('bbcc');
  await expect(fs.writeFile('/typed', [1, 2])).rejects.toThrow('Data must be text or bytes, not 1');
});

test('a source that fails while the file opens rejects the write', async () => {
  const source = createReadStream(`${cluster.dir}/missing`);
  await expect(fs.writeFile('/sourceless', source)).rejects.toMatchObject({ code: 'ENOENT' });
});
