import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../../services/cluster/index.ts';

test('a refused operation shows in the audit log, through the library and over HTTP', async () => {
  const cluster = await startCluster({ nodes: 1 });
  onTestFinished(cluster.stop);
  await expect(cluster.fs.as('bob').mkdirs('/mine')).rejects.toMatchObject({
    name: 'AccessControlException',
  });

  const events = await cluster.audit({ user: 'bob' });
  expect(events).toMatchObject([{ allowed: false, cmd: 'mkdirs', src: '/mine' }]);
  const ask = (query) => fetch(`${cluster.admin}/api/v1/audit?${query}`);
  expect(await (await ask(`command=mkdirs&path=/mine&since=${events[0].timeMs}`)).json()).toEqual(events);
  expect((await ask('since=yesterday')).status).toBe(400);
});
