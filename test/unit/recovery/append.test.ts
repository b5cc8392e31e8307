import { expect, test } from 'vitest';
import { noise } from '../../support/noise.ts';
import { until } from '../../support/simulated-cluster.ts';
import { exception } from '../namenode/rig.ts';
import { BLOCK_BYTES, withWorld } from './world.ts';

const data = noise(5 * BLOCK_BYTES);
const blockSizes = async (fs, path) => (await fs.blockLocations(path)).map(({ sizeBytes }) => sizeBytes);

test.each([0, 1, 512, 700, BLOCK_BYTES - 1, BLOCK_BYTES, BLOCK_BYTES + 700])(
  'appends after %i bytes',
  (length) =>
    withWorld({}, async ({ fs, expectContent }) => {
      await fs.writeFile('/f', data.subarray(0, length));
      await fs.appendFile('/f', '');
      const writer = await fs.append('/f');
      let end = length;
      for (const step of [10, 10, 600, 5000]) {
        await writer.write(data.subarray(end, end + step));
        await writer.hflush();
        end += step;
        await expectContent('/f', data.subarray(0, end));
      }
      await writer.close();
      await expectContent('/f', data.subarray(0, end));
      expect(await fs.blockLocations('/f')).toHaveLength(Math.ceil(end / BLOCK_BYTES));
    }),
);

test('an append with a new block leaves the last one short', () =>
  withWorld({}, async ({ fs, expectContent }) => {
    await fs.writeFile('/f', data.subarray(0, 700));
    await fs.appendFile('/f', data.subarray(700, 800), { newBlock: true });
    expect(await blockSizes(fs, '/f')).toEqual([700, 100]);
    await expectContent('/f', data.subarray(0, 800));
  }));

test('an append goes round a dead node, whose old replica is deleted when it returns', () =>
  withWorld({}, async ({ sim, cluster, fs, holders, kill, restart, expectContent }) => {
    await fs.writeFile('/f', data.subarray(0, 700));
    const [lost] = await holders('/f');
    await kill(lost);
    await fs.appendFile('/f', data.subarray(700, 2000));
    await restart(lost);
    await cluster.fault({ kind: 'restart', target: 'nn1' });
    await until(sim.clock, () => cluster.nameNode.daemon.summary().dataNodes.length === 4);
    await until(
      sim.clock,
      () => cluster.nameNode.daemon.summary().dataNodes.find(({ name }) => name === lost).blocks === 0,
    );
    expect(await holders('/f')).toHaveLength(3);
    await expectContent('/f', data.subarray(0, 2000));
  }));

test.each([
  [0, true],
  [2 * BLOCK_BYTES, true],
  [data.length, true],
  [1, false],
  [BLOCK_BYTES + 512, false],
  [BLOCK_BYTES + 700, false],
])('truncates to %i bytes, and appends from there', (length, isImmediate) =>
  withWorld({}, async ({ fs, closed, holders, expectContent }) => {
    await fs.writeFile('/f', data);
    expect(await fs.truncate('/f', length)).toBe(isImmediate);
    await closed('/f', 1000);
    await expectContent('/f', data.subarray(0, length));
    await fs.appendFile('/f', 'more');
    await expectContent('/f', Buffer.concat([data.subarray(0, length), Buffer.from('more')]));
    expect(await holders('/f')).toHaveLength(3);
  }),
);

test('a truncation waits for a replica, through a restart of the NameNode', () =>
  withWorld({}, async ({ fs, holders, kill, restart, closed, pass, expectContent }) => {
    await fs.writeFile('/f', data.subarray(0, 3000));
    const nodes = await holders('/f');
    await kill(...nodes);
    expect(await fs.truncate('/f', 700)).toBe(false);
    await restart('nn1');
    await pass(10_000);
    expect(await fs.truncate('/f', 700)).toBe(false);
    await expect(fs.truncate('/f', 600)).rejects.toMatchObject(
      exception('AlreadyBeingCreatedException', '/f is being truncated.'),
    );
    await restart(nodes[0]);
    await closed('/f', 1000);
    await expectContent('/f', data.subarray(0, 700));
  }));

test('concat moves blocks to the target, which take on its replication and outlive a restart', () =>
  withWorld({}, async ({ sim, fs, restart, pass, holders, expectContent }) => {
    await fs.writeFile('/d/a', data.subarray(0, 700));
    await fs.writeFile('/d/b', data.subarray(700, 5000));
    await fs.writeFile('/d/c', data.subarray(5000, 5001), { replication: 1 });
    await fs.concat('/d/a', ['/d/b', '/d/c']);
    await until(sim.clock, async () => (await holders('/d/a')).length === 3);
    await restart('nn1');
    await pass(2000);
    expect((await fs.list('/d')).map(({ name }) => name)).toEqual(['a']);
    expect(await blockSizes(fs, '/d/a')).toEqual([700, BLOCK_BYTES, 204, 1]);
    await expectContent('/d/a', data.subarray(0, 5001));
  }));

test('refusals have the classes and words of Hadoop, and change nothing', () =>
  withWorld({}, async ({ fs }) => {
    for (const path of ['/a', '/b', '/d/c']) await fs.writeFile(path, 'abc');
    await fs.writeFile('/empty', '');
    await fs.writeFile('/wide', 'abc', { blockSizeBytes: 2 * BLOCK_BYTES });
    await fs.create('/open');
    const guest = fs.as('guest');
    const ILLEGAL = 'HadoopIllegalArgumentException';
    const refusals = [
      [() => fs.append('/none'), 'FileNotFoundException', 'Failed to append to non-existent file /none'],
      [() => fs.append('/d'), 'FileAlreadyExistsException', 'Cannot append to directory /d'],
      [() => fs.append('/open'), 'AlreadyBeingCreatedException', 'is already the current lease holder'],
      [() => fs.truncate('/a', -1), ILLEGAL, 'negative file size: -1.'],
      [() => fs.truncate('/a', 4), ILLEGAL, 'Current size: 3, truncate size: 4.'],
      [() => fs.truncate('/d', 0), 'FileNotFoundException', 'Path is not a file: /d'],
      [() => fs.truncate('/open', 0), 'AlreadyBeingCreatedException', 'Failed to TRUNCATE_FILE /open'],
      [() => fs.concat('/a', []), 'IllegalArgumentException', 'No sources given'],
      [() => fs.concat('/a', ['/b', '/a']), ILLEGAL, 'is the same with the target file'],
      [() => fs.concat('/a', ['/b', '/b']), ILLEGAL, 'two of the source files are the same'],
      [() => fs.concat('/a', ['/b', '/d/c']), ILLEGAL, 'is not in the same directory'],
      [() => fs.concat('/a', ['/empty']), ILLEGAL, 'invalid or empty or underConstruction'],
      [() => fs.concat('/a', ['/wide']), ILLEGAL, 'has preferred block size 8192'],
      [() => fs.concat('/open', ['/a']), ILLEGAL, 'is under construction'],
      [() => fs.checksum('/open'), 'IOException', 'since file /open is under construction'],
      [() => guest.append('/a'), 'AccessControlException', 'access=WRITE'],
      [() => guest.truncate('/a', 0), 'AccessControlException', 'access=WRITE'],
      [() => guest.concat('/a', ['/b']), 'AccessControlException', 'access=WRITE'],
      [() => guest.recoverLease('/open'), 'AccessControlException', 'access=WRITE'],
    ];
    for (const [attempt, name, words] of refusals)
      await expect(attempt()).rejects.toMatchObject(exception(name, words));
    expect([await fs.readFile('/a', 'utf8'), await fs.readFile('/b', 'utf8')]).toEqual(['abc', 'abc']);
  }));
