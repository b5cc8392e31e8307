import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HdfsClient } from '../../../shared/hdfs/index.ts';
import { sleep } from '../../../shared/host/time.ts';
import { noise } from '../../support/noise.ts';
import { until, withSimulatedCluster } from '../../support/simulated-cluster.ts';

const BLOCK = 16 * 1024;
const REPLACE = 'dfs.client.block.write.replace-datanode-on-failure';
const SMALL = {
  'dfs.blocksize': `${BLOCK}`,
  'dfs.namenode.fs-limits.min-block-size': '512',
  'dfs.client-write-packet-size': '2048',
  'dfs.client.write.max-packets-in-flight': '4',
  'dfs.client.read.prefetch.size': `${2 * BLOCK}`,
};

/** A cluster with small blocks, and a client whose traffic the test can watch and spoil through `tap`. */
function withClient({ nodes = 4, seed = 1, set = {} }, body) {
  return withSimulatedCluster({ nodes, seed, set: { ...SMALL, ...set } }, async (world) => {
    const { host, cluster, config } = world;
    const tap = { connections: 0, sent: (_bytes) => {}, received: (bytes, _ip) => bytes };
    const connect = async (address) => {
      const connection = await host.network.connect(address);
      const { write, receive } = {
        write: connection.write.bind(connection),
        receive: connection.receive.bind(connection),
      };
      tap.connections++;
      return Object.assign(connection, {
        write: (bytes) => {
          tap.sent(bytes);
          return write(bytes);
        },
        receive: (receiver) =>
          receive({
            data: (bytes) => receiver.data(tap.received(bytes, address.host)),
            closed: (error) => receiver.closed(error),
          }),
      });
    };
    const fs = new HdfsClient({ ...host, network: { ...host.network, connect } }, { config, user: 'hadoop' });
    const holders = async (path, block = 0) => (await fs.blockLocations(path))[block].replicas;
    const kill = ({ host }) => cluster.fault({ kind: 'kill', target: host.replace('worker', 'dn') });
    return body({ ...world, fs, tap, holders, kill, other: world.fs });
  });
}

const expectBytes = (actual: Buffer, expected: Buffer) =>
  expect(actual.toString('base64')).toBe(expected.toString('base64'));

describe('names', () => {
  test('may be relative or full URLs, but not of another file system', () =>
    withClient({}, async ({ fs }) => {
      await fs.writeFile('d/a b%41#?é', 'hello');
      expect(await fs.readFile(`${fs.url}/user/hadoop//d/../d/a b%41#?é`, 'utf8')).toBe('hello');
      expect(await fs.glob('d/*')).toMatchObject([
        { path: '/user/hadoop/d/a b%41#?é', sizeBytes: 5, mode: 0o644, replication: 3, owner: 'hadoop' },
      ]);
      await expect(fs.stat('hdfs://elsewhere/a')).rejects.toThrow('Wrong FS');
      await expect(fs.stat('file:///a')).rejects.toThrow('Wrong FS');
    }));

  test('that are missing are told apart from empty things', () =>
    withClient({}, async ({ fs }) => {
      await fs.writeFile('/d/empty', '');
      expect(await fs.readFile('/d/empty', 'utf8')).toBe('');
      expect(await fs.stat('/missing')).toBeUndefined();
      expect(await fs.delete('/missing')).toBe(false);
      await expect(fs.list('/missing')).rejects.toMatchObject({ name: 'FileNotFoundException' });
      await expect(fs.open('/missing')).rejects.toMatchObject({ name: 'FileNotFoundException' });
      await expect(fs.create('/d/empty', { overwrite: false })).rejects.toMatchObject({
        name: 'FileAlreadyExistsException',
      });
    }));

  test('are listed page by page', () =>
    withClient({ set: { 'dfs.ls.limit': '2' } }, async ({ fs }) => {
      await Promise.all([...'abcde'].map((name) => fs.mkdirs(`/d/${name}`)));
      const pages = [];
      for await (const page of fs.listPages('/d')) pages.push(page.map(({ name }) => name).join(''));
      expect(pages).toEqual(['ab', 'cd', 'e']);
    }));
});

describe('writing', () => {
  test('any mix of writes and flushes reads back, whole and in ranges, and each flush is visible', () => {
    const size = fc.oneof(fc.nat(700), fc.nat(2 * BLOCK), fc.constantFrom(512, 2048, BLOCK));
    const steps = fc.array(fc.tuple(size, fc.constantFrom('hflush', 'hsync', undefined)), { maxLength: 8 });
    const property = fc.property(steps, size, size, (writes, position, length) =>
      withClient({ nodes: 3 }, async ({ fs, other }) => {
        const content = noise(writes.reduce((sum, [count]) => sum + count, 0));
        const writer = await fs.create('/f');
        let written = 0;
        for (const [count, flush] of writes) {
          const scratch = Buffer.from(content.subarray(written, written + count));
          await writer.write(scratch);
          scratch.fill(0);
          written += count;
          if (!flush) continue;
          await writer[flush]();
          expectBytes(await other.readFile('/f'), content.subarray(0, written));
        }
        await writer.close();
        expectBytes(await other.readFile('/f'), content);
        expectBytes(
          await (await other.open('/f')).read(position, length),
          content.subarray(position, position + length),
        );
        expect(await other.blockLocations('/f')).toHaveLength(Math.ceil(written / BLOCK));
      }),
    );
    return fc.assert(property, { seed: 1, numRuns: 15 });
  });

  test('calls that are not awaited keep their order, and none is taken after close', () =>
    withClient({}, async ({ fs }) => {
      const writer = await fs.create('/f');
      await Promise.all([
        writer.write(noise(2 * BLOCK)),
        writer.hflush(),
        writer.write('end'),
        writer.close(),
      ]);
      expectBytes(await fs.readFile('/f'), Buffer.concat([noise(2 * BLOCK), Buffer.from('end')]));
      await expect(writer.write('late')).rejects.toThrow('Stream closed');
    }));

  test('an idle writer keeps its pipeline and its lease', () =>
    withClient(
      { nodes: 3, set: { 'ipc.client.connection.maxidletime': '60000' } },
      async ({ fs, other, host, tap }) => {
        const writer = await fs.create('/f');
        await writer.write('before ');
        await writer.hflush();
        const { connections } = tap;
        await sleep(host.clock, 200_000);
        await expect(other.create('/f', { overwrite: false })).rejects.toMatchObject({
          name: 'AlreadyBeingCreatedException',
        });
        await writer.write('after');
        await writer.close();
        expect(tap.connections).toBe(connections);
        expect(await other.readFile('/f', 'utf8')).toBe('before after');
      },
    ));

  test('the file survives a DataNode that dies at any point', () => {
    const property = fc.property(
      fc.nat(45),
      fc.integer({ min: 1, max: 4 }),
      fc.nat(),
      (writes, victim, seed) =>
        withClient({ seed }, async ({ fs, other, tap, kill }) => {
          const content = noise(2 * BLOCK + 700);
          let left = writes;
          let killed: Promise<void> | undefined;
          tap.sent = () => {
            if (left-- === 0) killed = kill({ host: `worker${victim}` });
          };
          await fs.writeFile('/f', content);
          expect(killed).toBeDefined();
          await killed;
          expectBytes(await other.readFile('/f'), content);
        }),
    );
    return fc.assert(property, { seed: 1, numRuns: 30 });
  });

  const interrupted = async ({ fs, holders, kill }, position, options = {}) => {
    const writer = await fs.create('/f', options);
    await writer.write('before ');
    await writer.hflush();
    await kill((await holders('/f'))[position]);
    await writer.write('after');
    await writer.hflush();
    const pipelineSize = (await holders('/f')).length;
    await writer.close();
    expect(await fs.readFile('/f', 'utf8')).toBe('before after');
    return pipelineSize;
  };

  test.each([
    { when: 'the first node dies', position: 0, size: 3 },
    { when: 'the middle node dies', position: 1, size: 3 },
    { when: 'the last node dies', position: 2, size: 3 },
    { when: 'there were only two', set: { 'dfs.replication': '2' }, size: 1 },
    {
      when: 'the policy is ALWAYS',
      set: { 'dfs.replication': '2', [`${REPLACE}.policy`]: 'ALWAYS' },
      size: 2,
    },
    { when: 'the policy is NEVER', set: { [`${REPLACE}.policy`]: 'NEVER' }, size: 2 },
    { when: 'replacement is off', set: { [`${REPLACE}.enable`]: 'false' }, size: 2 },
    { when: 'none is spare, at best effort', nodes: 3, set: { [`${REPLACE}.best-effort`]: 'true' }, size: 2 },
    {
      when: 'none is spare, and two suffice',
      nodes: 3,
      set: { [`${REPLACE}.min-replication`]: '2' },
      size: 2,
    },
  ])('a flushed pipeline goes on with $size nodes when $when', ({ position = 0, size, nodes, set }) =>
    withClient({ nodes, set }, async (world) => expect(await interrupted(world, position)).toBe(size)),
  );

  test.each([
    { when: 'no node is spare', nodes: 3, message: 'Failed to replace a bad datanode' },
    { when: 'its only node dies', set: { 'dfs.replication': '1' }, message: 'are bad. Aborting' },
  ])('a flushed write fails when $when', ({ nodes, set, message }) =>
    withClient({ nodes, set }, (world) => expect(interrupted(world, 0)).rejects.toThrow(message)),
  );

  test('closing the client fails its open writers', () =>
    withClient({}, async ({ fs }) => {
      const writer = await fs.create('/f');
      await writer.write(noise(5000));
      fs.close();
      await expect(writer.close()).rejects.toThrow('aborted');
    }));
});

describe('reading', () => {
  test('goes on from another replica when nodes die under it', () =>
    withClient({ set: { 'dfs.blocksize': '8m' } }, async ({ fs, other, holders, kill }) => {
      const content = noise(3_000_000);
      await other.writeFile('/f', content);
      const victims = (await holders('/f')).slice(0, 2);
      const pieces = [];
      for await (const piece of (await fs.open('/f')).chunks()) {
        if (pieces.push(piece) === 1) await Promise.all(victims.map(kill));
      }
      expect(Buffer.concat(pieces).equals(content)).toBe(true);
    }));

  test('finds a node again that has restarted since the file was opened', () =>
    withClient({}, async ({ fs, cluster, holders, kill }) => {
      await fs.writeFile('/f', 'hello', { replication: 1 });
      const reader = await fs.open('/f');
      const [holder] = await holders('/f');
      await kill(holder);
      await expect(reader.read(0, 5)).rejects.toMatchObject({ name: 'BlockMissingException' });
      await cluster.fault({ kind: 'restart', target: holder.host.replace('worker', 'dn') });
      expect(`${await reader.read(0, 5)}`).toBe('hello');
    }));

  const spoil = (bytes: Buffer) => Buffer.from(bytes.toString('latin1').replace('qq', 'qz'), 'latin1');

  test('passes over a corrupt replica, and reports it', () =>
    withClient({ nodes: 3 }, async ({ fs, tap, holders, host }) => {
      await fs.writeFile('/f', 'q'.repeat(5000));
      let spoilt: string | undefined;
      tap.received = (bytes, ip) => {
        if (bytes.includes('qq')) spoilt ??= ip;
        return ip === spoilt ? spoil(bytes) : bytes;
      };
      expect(await fs.readFile('/f', 'utf8')).toBe('q'.repeat(5000));
      expect((await holders('/f')).map(({ address }) => address.split(':')[0])).not.toContain(spoilt);
      await until(host.clock, async () => (await holders('/f')).length === 3);
    }));

  test('fails when every replica is corrupt', () =>
    withClient({}, async ({ fs, tap }) => {
      await fs.writeFile('/f', 'q'.repeat(5000));
      tap.received = spoil;
      await expect(fs.readFile('/f')).rejects.toMatchObject({ name: 'ChecksumException' });
    }));

  test('gives out corrupt bytes when told not to verify them', () =>
    withClient({}, async ({ fs, tap }) => {
      await fs.writeFile('/f', 'q'.repeat(5000));
      tap.received = spoil;
      const bytes = await (await fs.open('/f', { verifyChecksums: false })).read(0, 5000);
      expect(bytes).toHaveLength(5000);
      expect(`${bytes}`).not.toBe('q'.repeat(5000));
    }));

  test('never splices in a file that took the place of the one it opened', () =>
    withClient({}, async ({ fs }) => {
      await fs.writeFile('/f', noise(5 * BLOCK, 'old'));
      const reader = await fs.open('/f');
      await fs.writeFile('/f', noise(5 * BLOCK, 'new'));
      await expect(reader.read(3 * BLOCK, 10)).rejects.toThrow('Blocklist for /f has changed');
    }));

  test('uses one connection for many reads', () =>
    withClient({}, async ({ fs, tap }) => {
      await fs.writeFile('/f', 'hello');
      const reader = await fs.open('/f');
      tap.connections = 0;
      for (const [position, letter] of [...'hello'].entries())
        expect(`${await reader.read(position, 1)}`).toBe(letter);
      expect(tap.connections).toBe(1);
      await expect(reader.read(-1, 1)).rejects.toMatchObject({ name: 'IllegalArgumentException' });
    }));
});
