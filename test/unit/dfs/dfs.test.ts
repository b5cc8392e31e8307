// The framework, on local files. test/interop compares every command with FsShell on a real cluster.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { formatMode } from '../../../services/cli/dfs/format.ts';
import { OrderedTasks } from '../../../services/cli/dfs/ordered-tasks.ts';
import { createRealHost } from '../../../shared/host/real/index.ts';
import { formatSize } from '../../../shared/util/sizes.ts';
import { dfs } from '../../support/dfs.ts';
import { localFolder } from '../../support/local-folder.ts';

function folderWith(files: Record<string, string | Buffer>) {
  const root = localFolder(files);
  return {
    root,
    /** `@` stands for the folder. */
    async run(line: string, options = {}) {
      const args = line.split(' ').map((word) => word.replace('@', root));
      const { exitCode, stdout, stderr } = await dfs(['-fs', 'file:///', ...args], options);
      return { exitCode, stdout: stdout.replaceAll(root, '@'), stderr: stderr.replaceAll(root, '@') };
    },
    contents: (name: string) =>
      Object.fromEntries(
        readdirSync(join(root, name)).map((file) => [file, readFileSync(join(root, name, file), 'utf8')]),
      ),
  };
}

test.each([
  [
    '-cat @/a @/missing @/d @/d/*',
    1,
    'AB',
    "cat: `@/missing': No such file or directory\ncat: `@/d': Is a directory\n",
  ],
  ['-ls -C -R @', 0, '@/a\n@/d\n@/d/b\n', ''],
  ['-ls @/z*', 1, '', "ls: `@/z*': No such file or directory\n"],
  ['-mkdir @/d @/a', 1, '', "mkdir: `@/d': File exists\nmkdir: `@/a': Is not a directory\n"],
  ['-put @/a @/d/b', 1, '', "put: `@/d/b': File exists\n"],
  ['-put @/d @/d', 1, '', "put: `@/d' to `@/d/d': is a subdirectory of itself\n"],
  ['-mv @/a @/d/b @/a', 1, '', "mv: `@/a': Is not a directory\n"],
  ['-rm @/d @/a', 1, 'Deleted @/a\n', "rm: `@/d': Is a directory\n"],
  ['-rm -f -r @/z* @/missing @/d', 0, 'Deleted @/d\n', ''],
])('dfs %s', async (line, exitCode, stdout, stderr) => {
  expect(await folderWith({ a: 'A', 'd/b': 'B' }).run(line)).toEqual({ exitCode, stdout, stderr });
});

test.each([
  [['-ls', '-x'], '-ls: Illegal option -x'],
  [['-mv', 'a'], '-mv: Not enough arguments: expected 2 but got 1'],
  [['-rm', ''], '-rm: Can not create a Path from an empty string'],
  [['-constructor'], '-constructor: Unknown command'],
])('dfs %j is refused with the usage, and needs no cluster for that', async (args, message) => {
  const { exitCode, stderr } = await dfs(args);
  expect(exitCode).toBe(255);
  expect(stderr).toContain(`${message}\nUsage: hadoop fs [generic options]\n`);
});

test('a path that names no cluster needs the local one', async () => {
  expect(await dfs(['-ls', '/'])).toMatchObject({ exitCode: 1, stderr: 'ls: No cluster is running\n' });
});

test('files that compete for a name are copied as if one after the other', async () => {
  const folder = folderWith({ 'p/x': 'first', 'q/x': 'second', 'q/x._COPYING_': 'third', 'out/y': 'old' });
  expect(await folder.run('-put @/p/x @/q/x @/q/x._COPYING_ @/out')).toMatchObject({
    exitCode: 1,
    stderr: "put: `@/out/x': File exists\n",
  });
  expect(folder.contents('out')).toEqual({ x: 'first', 'x._COPYING_': 'third', y: 'old' });
});

test('a copy that fails halfway leaves the old file, and nothing else', async () => {
  const folder = folderWith({ 'out/x': 'old' });
  async function* input() {
    yield Buffer.from('new');
    throw new Error('Broken input');
  }
  expect(await folder.run('-put -f - @/out/x', { input: input() })).toMatchObject({
    stderr: 'put: Broken input\n',
  });
  expect(folder.contents('out')).toEqual({ x: 'old' });
});

test('rm -safely deletes nothing when nobody answers', async () => {
  const folder = folderWith({ 'd/a': '', 'd/b': '' });
  const { stderr } = await folder.run('-Dhadoop.shell.safely.delete.limit.num.files=1 -rm -r -safely @/d');
  expect(stderr).toBe('Proceed deleting 2 files? (Y or N) Delete aborted at user request.\n\n');
  expect(folder.contents('d')).toEqual({ a: '', b: '' });
});

test('tasks overlap up to the limit, and their failures come in the order of their starts', async () => {
  const reports = [];
  const tasks = new OrderedTasks(2, (error) => reports.push(error));
  const [slow, quick] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  await tasks.start(['/a'], () => slow.promise);
  await tasks.start(['/b'], () => quick.promise);
  const third = tasks.start(['/c'], () => Promise.reject('third'));
  quick.reject('second');
  await third;
  expect(reports).toEqual([]);
  slow.reject('first');
  await tasks.settled();
  expect(reports).toEqual(['first', 'second', 'third']);
});

test.each([
  [1023, '1023'],
  [1024, '1 K'],
  [1025, '1.0 K'],
  [1280, '1.3 K'],
  [2 ** 20 - 1, '1.0 M'],
  [3 * 2 ** 40, '3 T'],
])('%d bytes are %s', (bytes, text) => {
  expect(formatSize(bytes)).toBe(text);
});

test('the sticky bit takes the place of the last x', () => {
  expect([0o1777, 0o1750, 0o640].map(formatMode)).toEqual(['rwxrwxrwt', 'rwxr-x--T', 'rw-r-----']);
});

test('cp -f -d refuses to copy a file onto itself, which would empty it', async () => {
  const folder = folderWith({ 'd/a': 'A' });
  expect((await folder.run('-cp -f -d @/d/a @/d/a')).stderr).toBe("cp: `@/d/a' to `@/d/a': are identical\n");
  expect(folder.contents('d')).toEqual({ a: 'A' });
});

test('a slow copy draws a bar on a terminal, and erases it', async () => {
  const folder = folderWith({ a: 'A'.repeat(2048) });
  const host = createRealHost();
  let seconds = 0;
  const clock = { ...host.clock, monotonicMs: () => 1000 * seconds++ };
  const stderr = Object.assign(new PassThrough(), { isTTY: true });
  await folder.run('-put @/a @/b', { host: { ...host, clock }, stderr });
  expect(await text(stderr.end())).toBe(`\r\x1b[K[${'#'.repeat(24)}] 100%  2 KB of 2 KB  2 KB/s\r\x1b[K`);
});

// Encoded by hand from the formats' specifications: one literal run, and one raw block.
test.each([
  ['a.lz4', '00000005' + '00000006' + '5068656c6c6f'],
  ['a.zst', '28b52ffd' + '2005' + '290000' + '68656c6c6f'],
])('text unpacks %s', async (name, hex) => {
  const folder = folderWith({ [name]: Buffer.from(hex, 'hex') });
  expect(await folder.run(`-text @/${name}`)).toEqual({ exitCode: 0, stdout: 'hello', stderr: '' });
});

test.each(['a.gz', 'a.deflate', 'a.bz2', 'a.snappy', 'a.lz4', 'a.zst'])(
  'text refuses a damaged %s',
  async (name) => {
    const outcome = await folderWith({ [name]: 'not packed at all' }).run(`-text @/${name}`);
    expect(outcome).toEqual({ exitCode: 1, stdout: '', stderr: expect.stringMatching(/^text: .+\n$/) });
  },
);

// macOS stores no such name.
test.runIf(process.platform === 'linux')('a copy never passes over a name that is not UTF-8', async () => {
  const { root, run } = folderWith({ 'd/a': 'A' });
  writeFileSync(Buffer.concat([Buffer.from(root), Buffer.from('/d/café', 'latin1')]), 'B');
  expect(await run('-put @/d @/copy')).toMatchObject({
    exitCode: 1,
    stderr: 'put: @/d/caf\ufffd has a name that is not UTF-8. Rename it.\n',
  });
});
