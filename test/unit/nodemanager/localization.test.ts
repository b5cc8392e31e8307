import { expect, test } from 'vitest';
import { withSimulatedNode } from './rig.ts';

/** Runs the body with a file of five bytes, and a `cat NAME` that records what each container found. */
function withFile(settings, body) {
  const found = [];
  const cat = async (host, { command, env, workDir }) => {
    const text = String(await host.disk.readFile(`${workDir}/${command.split(' ')[1]}`));
    found.push({ text, downloads: Number(env.LOCALIZATION_COUNTERS.split(',')[2]) });
    return 0;
  };
  return withSimulatedNode({ programs: { cat }, settings }, async (rig) => {
    await rig.host.disk.makeDirectory('/data');
    await rig.host.disk.writeFile('/data/a.txt', Buffer.from('hello'));
    await body(rig, found);
  });
}

const catOf = (file, name = 'a') => ({ command: `cat ${name}`, files: { [name]: file } });

test('containers that start together download a file once', () =>
  withFile({}, async (rig, found) => {
    const spec = catOf(await rig.resource('/data/a.txt'), 'deep/down/a');
    await Promise.all([rig.run(spec), rig.run(spec), rig.run(spec)]);
    expect(found.map(({ text }) => text)).toEqual(['hello', 'hello', 'hello']);
    expect(found.map(({ downloads }) => downloads).sort()).toEqual([0, 0, 1]);
  }));

test.each([
  ['APPLICATION', [1, 0, 1, 1]],
  ['PRIVATE', [1, 0, 0, 1]],
  ['PUBLIC', [1, 0, 0, 0]],
])('a %s file is shared as far as its visibility goes', (visibility, downloads) =>
  withFile({}, async (rig, found) => {
    const spec = catOf(await rig.resource('/data/a.txt', { visibility }));
    for (const grant of [{}, {}, { application: 2 }, { application: 3, user: 'bob' }])
      await rig.run(spec, grant);
    expect(found.map((entry) => entry.downloads)).toEqual(downloads);
  }),
);

test('a full cache drops a copy only when no container uses it', () =>
  withFile({ 'yarn.nodemanager.localizer.cache.target-size-mb': '0' }, async (rig, found) => {
    const spec = catOf(await rig.resource('/data/a.txt', { visibility: 'PUBLIC' }));
    const holder = await rig.launch({ ...spec, command: 'forever' });
    await rig.run(spec);
    await rig.run(spec);
    await rig.client.stop(holder);
    await rig.untilGone('/nm/local/filecache/1');
    await rig.run(spec);
    expect(found.map(({ downloads }) => downloads)).toEqual([0, 0, 1]);
  }));

test('a name that ends in * links each entry of a folder', () =>
  withFile({}, async (rig, found) => {
    await rig.run({ command: 'cat a.txt', files: { 'lib/*': await rig.resource('/data') } });
    expect(found).toMatchObject([{ text: 'hello' }]);
  }));

test.each([
  ['has changed', { modifiedMs: 5 }, /file:\/\/\/data\/a.txt changed on src filesystem - expected: 5/],
  ['is missing', { url: 'file:///data/b.txt' }, /File does not exist: file:\/\/\/data\/b.txt/],
  ['is on an unknown file system', { url: 's3a://bucket/a' }, /No FileSystem for scheme "s3a"/],
])('a container fails when its file %s', (_, change, reason) =>
  withFile({}, async (rig, found) => {
    const status = await rig.run(catOf(await rig.resource('/data/a.txt', change)));
    expect(status).toMatchObject({ exitStatus: -1000, diagnostics: expect.stringMatching(reason) });
    expect(found).toEqual([]);
  }),
);

test.each([
  ['/data/a.txt', 0o640],
  ['/data', 0o750],
])('a PUBLIC file is refused while %s is closed to others, and the refusal is not cached', (path, mode) =>
  withFile({}, async (rig) => {
    const spec = catOf(await rig.resource('/data/a.txt', { visibility: 'PUBLIC' }));
    await rig.host.disk.setMode(path, mode);
    expect((await rig.run(spec)).diagnostics).toMatch(/not publicly accessible/);
    await rig.host.disk.setMode(path, 0o755);
    expect((await rig.run(spec)).exitStatus).toBe(0);
  }),
);
