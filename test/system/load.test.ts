import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startClusterIn } from '../../services/cluster/edge/supervisor.ts';
import { startCluster } from '../../services/cluster/index.ts';
import { localFolder } from '../support/local-folder.ts';

test('loads the folders that the options and the YAML file name', async () => {
  const big = 'large '.repeat(400_000);
  const root = localFolder({
    'books/a #1 50%.txt': 'A',
    'books/deep/big': big,
    'logs/empty': '',
    'cluster.yaml': 'load: ["logs:/var/log"]',
  });
  mkdirSync(join(root, 'books/nothing'));
  const { fs, stop } = await startCluster({
    config: join(root, 'cluster.yaml'),
    load: [join(root, 'books')],
  });
  onTestFinished(stop);

  expect((await fs.list('/books')).map(({ name }) => name)).toEqual(['a #1 50%.txt', 'deep', 'nothing']);
  expect(await fs.readFile('/books/a #1 50%.txt', 'utf8')).toBe('A');
  expect((await fs.readFile('/books/deep/big', 'utf8')) === big).toBe(true);
  expect(await fs.stat('/var/log/empty')).toMatchObject({ isDirectory: false, sizeBytes: 0 });
});

test('keeps what a used folder has stored, and says so', async () => {
  const root = localFolder({ 'in/a': 'old' });
  const start = () =>
    startClusterIn(join(root, 'cluster'), { nodes: 1, randomPorts: true, load: [`${root}/in:/data`] });
  await (await start()).stop();
  writeFileSync(join(root, 'in/a'), 'new');
  writeFileSync(join(root, 'in/b'), 'added');

  const { fs, warnings, stop } = await start();
  onTestFinished(stop);
  expect(await fs.readFile('/data/a', 'utf8')).toBe('old');
  expect(await fs.readFile('/data/b', 'utf8')).toBe('added');
  expect(warnings).toEqual(['Not loaded, since HDFS has these paths already: /data/a']);
});

test.each([
  ['missing', /missing does not exist/],
  ['file', /file is not a folder/],
  ['colon', /a:b has a colon in its name/],
  ['loop', /back links to a folder that it is in/],
  ['loop:hdfs:///data', /not a URL/],
  ['dangling', /link does not exist, or links to nothing/],
  ['loop:', /expected LOCAL_DIR\[:HDFS_PATH\]/],
])('refuses to load %s before anything starts', async (name, message) => {
  const root = localFolder({ file: '', 'colon/a:b': '', 'loop/a': '', 'dangling/a': '' });
  symlinkSync('nowhere', join(root, 'dangling/link'));
  symlinkSync(join(root, 'loop'), join(root, 'loop/back'));
  await expect(startClusterIn(join(root, 'cluster'), { load: [join(root, name)] })).rejects.toThrow(message);
  expect(existsSync(join(root, 'cluster'))).toBe(false);
});
