import { expect, test } from 'vitest';
import { sleep } from '../../../shared/host/time.ts';
import { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import { until, withSimulatedCluster } from '../../support/simulated-cluster.ts';

/** With bare calls, which wait for nothing to pass. */
function withHeldState(kind, body) {
  return withSimulatedCluster({}, async (world) => {
    await world.fs.writeFile('/a', 'hello');
    await world.cluster.fault({ kind });
    const rpc = new RpcClient(world.host, ClientProtocol, {
      address: world.cluster.nameNode.daemon.address,
      user: 'hadoop',
      retryForMs: 10_000,
    });
    await body({ ...world, rpc, remove: () => rpc.call('delete', { src: '/a', recursive: false }) });
  });
}

// The wording is that of Hadoop's BlockManagerSafeMode.
const IN_EXTENSION = {
  className: 'org.apache.hadoop.hdfs.server.namenode.SafeModeException',
  message: expect.stringContaining(
    'Cannot delete /a. Name node is in safe mode.\nThe reported blocks 1 has reached the threshold 0.9990 of total ' +
      'blocks 1. The minimum number of live datanodes is not required. In safe mode extension. ' +
      'Safe mode will be turned off automatically in 30 seconds.',
  ),
};

test('a held safe mode allows reads, and outlasts time, commands and a restart', () =>
  withHeldState('safe-mode', async ({ cluster, fs, sim, rpc, remove }) => {
    await sleep(sim.clock, 120_000);
    for (const action of ['SAFEMODE_ENTER', 'SAFEMODE_LEAVE', 'SAFEMODE_FORCE_EXIT']) {
      expect(await rpc.call('setSafeMode', { action })).toMatchObject({ result: true });
    }
    await expect(remove()).rejects.toMatchObject(IN_EXTENSION);
    expect(String(await fs.readFile('/a'))).toBe('hello');

    await cluster.fault({ kind: 'restart', target: 'nn1' });
    await sleep(sim.clock, 60_000);
    await expect(remove()).rejects.toMatchObject(IN_EXTENSION);
    cluster.faults.clear();
    await until(sim.clock, () => !cluster.nameNode.daemon.summary().safeMode);
    expect(await remove()).toMatchObject({ result: true });
  }));

test('clearing the faults leaves a safe mode that was entered by hand', () =>
  withHeldState('safe-mode', async ({ cluster, rpc, remove }) => {
    await rpc.call('setSafeMode', { action: 'SAFEMODE_ENTER' });
    cluster.faults.clear();
    await expect(remove()).rejects.toThrow('It was turned on manually');
  }));

test('a NameNode that is held at its start refuses even reads, and keeps its DataNodes', () =>
  withHeldState('starting', async ({ cluster, sim, rpc, remove }) => {
    await sleep(sim.clock, 60_000);
    await expect(rpc.call('getFileInfo', { src: '/a' })).rejects.toMatchObject({
      className: 'org.apache.hadoop.ipc.RetriableException',
      message: 'NameNode still not started',
    });
    expect(cluster.nameNode.daemon.readyDataNodes()).toHaveLength(4);
    cluster.faults.clear();
    expect(await remove()).toMatchObject({ result: true });
  }));
