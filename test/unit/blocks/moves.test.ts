import { expect, test } from 'vitest';
import { admin } from '../../support/admin.ts';
import { CONTENT, withWorld } from './world.ts';

/** The only replica of /f is on dn1 and belongs on dn2. Its move takes a second at each end. */
function withMisplacedReplica(body) {
  const set = {
    'minidoop.datanode.storage-types.dn2': 'ARCHIVE',
    'dfs.datanode.balance.bandwidthPerSec': `${CONTENT.length}`,
  };
  return withWorld({ nodes: 2, racks: 1, set }, async (world) => {
    await world.fs.writeFile('/f', CONTENT, { replication: 1 });
    await world.fs.storagePolicies.set('/f', 'COLD');
    expect(await world.holders('/f')).toEqual(['dn1']);
    const { host, config } = world;
    await body(world, () => admin('mover', { host, config, user: 'hadoop' }));
    await world.until(async () => (await world.filesOn('dn1')).length === 0);
    expect(await world.replicas('/f')).toMatchObject([{ node: 'dn2', type: 'ARCHIVE' }]);
    expect(await world.filesOn('dn2')).toHaveLength(1);
    expect(await world.isIntact('/f')).toBe(true);
  });
}

test('the mover takes a replica to another node, where its own lacks the type', () =>
  withMisplacedReplica(async (_, mover) => {
    expect(await mover()).toMatchObject({ exitCode: 0, stderr: '' });
  }));

test.each(['dn1', 'dn2', 'nn1'].flatMap((node) => [500, 1500].map((afterMs) => ({ node, afterMs }))))(
  'the only replica outlives a power loss on $node, $afterMs ms into its move',
  ({ node, afterMs }) =>
    withMisplacedReplica(async (world, mover) => {
      const moving = mover();
      await world.pass(afterMs);
      await world.machineOf(node).losePower();
      await world.restart(node);
      expect(await moving).toMatchObject({ exitCode: 0 });
    }),
);
