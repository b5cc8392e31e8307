import { request } from 'undici';
import { expect, test } from 'vitest';
import { scratchCli } from '../support/cli.ts';

test('faults from the command line reach outside clients, over RPC and HTTP', async () => {
  const { minidoop, attempt, up } = await scratchCli();
  const { webhdfs } = await up('--nodes', '2');
  const listed = async () =>
    (await minidoop('fault', 'list'))
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  const states = async () =>
    JSON.parse(await minidoop('status', '--json')).nodes.filter(({ state }) => state !== 'up');
  const askWebHdfs = () => request(`${webhdfs}/webhdfs/v1/?op=GETFILESTATUS`).then(({ body }) => body.json());

  await minidoop('fault', 'rpc', 'getFileInfo', '--throw', 'AccessControlException', '--times', '2');
  expect(await askWebHdfs()).toMatchObject({ RemoteException: { exception: 'AccessControlException' } });
  expect((await attempt(['dfs', '-ls', '/'])).stderr).toContain('A fault was injected into getFileInfo');

  await minidoop('fault', 'slow', 'nn1', '--latency', '0.1s');
  await minidoop('fault', 'pause', 'dn2', '--on-call', 'mkdirs');
  expect(await listed()).toEqual([
    { kind: 'slow', target: 'nn1', latency: 100 },
    { kind: 'pause', target: 'dn2', when: { call: 'mkdirs', nth: 1 } },
  ]);
  await minidoop('dfs', '-mkdir', '/made');
  expect(await states()).toMatchObject([{ name: 'dn2', state: 'paused' }]);

  await minidoop('fault', 'partition', 'nn1');
  const heldUp = askWebHdfs();
  expect(await Promise.race([heldUp, states().then(() => 'no answer')])).toBe('no answer');
  await minidoop('fault', 'clear');
  expect(await heldUp).toMatchObject({ FileStatus: { type: 'DIRECTORY' } });
  expect([await listed(), await states()]).toEqual([[], []]);

  await minidoop('fault', 'starting');
  expect(await askWebHdfs()).toMatchObject({ RemoteException: { exception: 'RetriableException' } });
  await minidoop('fault', 'clear');

  await minidoop('clock', 'advance', '730d');
  await minidoop('dfs', '-mkdir', '/later');
  const [made, later] = (await minidoop('dfs', '-stat', '%Y', '/made', '/later')).split('\n').map(Number);
  expect(Math.round((later - made) / 86_400_000)).toBe(730);
  expect(await attempt(['clock', 'advance', 'back'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('expected a duration'),
  });
  await minidoop('fault', 'pause', '/rack1,nn1');
  await minidoop('down');
});
