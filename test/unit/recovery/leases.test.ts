import { expect, test } from 'vitest';
import { noise } from '../../support/noise.ts';
import { until } from '../../support/simulated-cluster.ts';
import { exception } from '../namenode/rig.ts';
import { BLOCK_BYTES, withWorld } from './world.ts';

const data = noise(BLOCK_BYTES + 700);

test("a dead writer's file can be appended to once the soft limit has passed", () =>
  withWorld({}, async ({ fs, abandon, pass, expectContent }) => {
    await abandon('/f', '123456789');
    await pass(10_000);
    await expect(fs.append('/f')).rejects.toMatchObject(exception('AlreadyBeingCreatedException'));
    await pass(60_000);
    await expect(fs.append('/f')).rejects.toMatchObject(exception('RecoveryInProgressException'));
    await pass(1000);
    await fs.appendFile('/f', '0');
    await expectContent('/f', '1234567890');
  }));

test('a new reader gets all that was flushed, while the listed length lags', () =>
  withWorld({}, async ({ fs, expectContent }) => {
    const writer = await fs.create('/f');
    await writer.write(data.subarray(0, 100));
    await writer.hflush();
    await writer.write(data.subarray(100, 120));
    await writer.hflush();
    await expectContent('/f', data.subarray(0, 120));
    // As with Java's client, only a block's first flush tells the NameNode a length.
    expect((await fs.stat('/f')).sizeBytes).toBe(100);
    await writer.close();
    expect((await fs.stat('/f')).sizeBytes).toBe(120);
  }));

test("the hard limit closes a dead writer's file, and not a live one's", () =>
  withWorld(
    { set: { 'dfs.namenode.lease-hard-limit-sec': '90' } },
    async ({ fs, abandon, pass, expectContent }) => {
      await fs.create('/live');
      await abandon('/dead', data);
      await pass(85_000);
      expect(await fs.isFileClosed('/dead')).toBe(false);
      await pass(10_000);
      expect([await fs.isFileClosed('/dead'), await fs.isFileClosed('/live')]).toEqual([true, false]);
      await expectContent('/dead', data);
    },
  ));

test('a jump of the wall clock ends a lease', () =>
  withWorld({}, async ({ sim, abandon, closed, expectContent }) => {
    await abandon('/f', data);
    const wallMs = sim.clock.wallMs.bind(sim.clock);
    sim.clock.wallMs = () => wallMs() + 3_600_000;
    await closed('/f', 3000);
    await expectContent('/f', data);
  }));

test.each(['another client', 'the writer itself'])('a lease that %s recovers shuts the writer out', (who) =>
  withWorld({}, async ({ fs, newClient, closed, holders, expectContent }) => {
    const { client } = newClient();
    const writer = await client.create('/f');
    await writer.write(data);
    await writer.hflush();
    expect(await (who === 'another client' ? fs : client).recoverLease('/f')).toBe(false);
    await closed('/f', 1000);
    await writer.write('late');
    await expect(writer.hflush()).rejects.toMatchObject(exception('LeaseExpiredException'));
    expect(await fs.recoverLease('/f')).toBe(true);
    expect(await holders('/f')).toHaveLength(3);
    await expectContent('/f', data);
  }),
);

test('a file without an unfinished block is closed at once', () =>
  withWorld({}, async ({ fs }) => {
    await fs.create('/f');
    expect(await fs.recoverLease('/f')).toBe(true);
  }));

test.each([0, 1, 2, 3, 4, 6, 8, 12])(
  'a recovery outlives two DataNodes and the NameNode dying %i ms into it',
  (delayMs) =>
    withWorld(
      { seed: delayMs },
      async ({ fs, abandon, holders, pass, kill, restart, closed, expectContent }) => {
        await abandon('/f', data.subarray(0, 700));
        const [first, second] = await holders('/f');
        await fs.recoverLease('/f');
        await pass(delayMs);
        await kill(first, second);
        if (delayMs % 2 === 0) await restart('nn1');
        await pass(1000);
        await closed('/f', 10_000);
        await expectContent('/f', data.subarray(0, 700));
      },
    ),
);

test.each([1, 2, 3, 4])('synced bytes outlive a power loss of the whole cluster (seed %i)', (seed) =>
  withWorld(
    { seed },
    async ({ sim, fs, abandon, blackout, restart, dataNodes, pass, closed, holders, expectContent }) => {
      await abandon('/f', data.subarray(0, 700), { flush: 'hsync' });
      await blackout();
      await pass(5000);
      // With every replica out of reach, the file must not be closed empty.
      expect(await fs.recoverLease('/f')).toBe(false);
      await pass(30_000);
      expect(await fs.isFileClosed('/f')).toBe(false);
      await restart(...dataNodes);
      await closed('/f', 5000);
      await expectContent('/f', data.subarray(0, 700));
      await until(sim.clock, async () => (await holders('/f')).length === 3);
    },
  ),
);

test('a file whose flushed bytes every node has lost can still be closed', () =>
  withWorld({}, async ({ fs, abandon, blackout, restart, dataNodes, pass, recover, expectContent }) => {
    await abandon('/f', data);
    await blackout();
    await restart(...dataNodes);
    await pass(2000);
    await recover('/f');
    const { sizeBytes } = await fs.stat('/f');
    expect(sizeBytes).toBeGreaterThanOrEqual(BLOCK_BYTES);
    await expectContent('/f', data.subarray(0, sizeBytes));
  }));

test('replicas that outlived a crash are not read until the lease is recovered', () =>
  withWorld({}, async ({ fs, abandon, restart, dataNodes, pass, recover, expectContent }) => {
    await abandon('/f', data);
    await restart(...dataNodes);
    await pass(1000);
    await expect(fs.open('/f')).rejects.toMatchObject(exception('IOException', 'Cannot obtain block length'));
    await recover('/f');
    await expectContent('/f', data);
  }));
