// A malformed, oversized or half-sent message costs only its own connection.
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { masterAddresses } from '../../../shared/config/addresses.ts';
import { HdfsClient } from '../../../shared/hdfs/index.ts';
import { SimulatedNetwork } from '../../../shared/host/simulated/network.ts';
import { sleep } from '../../../shared/host/time.ts';
import { HadoopError } from '../../../shared/protocol/exceptions.ts';
import { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import { YarnClient } from '../../../shared/yarn/yarn-client.ts';
import { noise } from '../../support/noise.ts';
import { withSimulatedCluster } from '../../support/simulated-cluster.ts';
import { damaged, damages, valuesOf } from './damage.ts';

const CONTENT = noise(700);
const WORKERS = 2;

/** Learns the cluster's ports and what is said to them, and lets a test change what is said. */
function tapNetwork() {
  const tap = { ports: [], conversations: [], alter: (bytes) => bytes };
  const tapped = (connection, alter) => ({ ...connection, write: (bytes) => connection.write(alter(bytes)) });
  const { attach } = SimulatedNetwork.prototype;
  const spy = vi.spyOn(SimulatedNetwork.prototype, 'attach').mockImplementation(function (station) {
    const network = attach.call(this, station);
    return {
      ...network,
      // A connection keeps the `alter` under which it was opened.
      async listen(port, accept) {
        const listener = await network.listen(port, (connection) => accept(tapped(connection, tap.alter)));
        tap.ports.push(listener.address);
        return listener;
      },
      async connect(address) {
        const { alter } = tap;
        const said = [];
        tap.conversations.push(said);
        return tapped(await network.connect(address), (bytes) => said.push(bytes) && alter(bytes));
      },
    };
  });
  onTestFinished(() => spy.mockRestore());
  return tap;
}

/** Runs `abuse` beside a client with an open file, who must notice nothing. No daemon may log an error. */
async function withBystander(abuse) {
  const tap = tapNetwork();
  const errors = [];
  const onTrace = (line) => /^\S+ \S+ error /.test(line) && errors.push(line);
  const set = { 'dfs.replication': `${WORKERS}` };
  await withSimulatedCluster({ nodes: WORKERS, set, onTrace }, async (world) => {
    const { cluster, fs, host, config } = world;
    const yarn = new YarnClient(host, { config, user: 'ann' });
    const writer = await fs.create('/bystander');
    await writer.write(CONTENT);
    await writer.hflush();
    expect(await yarn.nodes()).toHaveLength(WORKERS);

    await abuse({ ...world, tap });

    await writer.write(CONTENT);
    await writer.close();
    expect(await fs.readFile('/bystander')).toEqual(Buffer.concat([CONTENT, CONTENT]));
    expect((await fs.blockLocations('/bystander'))[0].replicas).toHaveLength(WORKERS);
    expect(await yarn.nodes()).toHaveLength(WORKERS);
    expect(cluster.nodeStatuses().filter(({ state }) => state !== 'up')).toEqual([]);
  });
  expect(errors).toEqual([]);
}

/** Speaks to the NameNode, and to both ports of the DataNodes. */
async function writeAndRead({ host, config }, path) {
  const fs = new HdfsClient(host, { config, user: 'ann' });
  try {
    const writer = await fs.create(path);
    await writer.write(CONTENT);
    await writer.hflush();
    await fs.readFile(path);
    await writer.close();
  } finally {
    fs.close();
  }
}

test('every port outlives damaged copies of what clients and daemons say', () =>
  withBystander(async (world) => {
    const { tap, host } = world;
    await writeAndRead(world, '/tmp/recorded');
    // A copy of the bystander's own calls could be a sound request to harm its file.
    const recordings = tap.conversations
      .map((said) => Buffer.concat(said))
      .filter((bytes) => !bytes.includes('/bystander'));
    const attempts = fc.tuple(
      fc.constantFrom(...recordings),
      damages,
      fc.constantFrom('end', 'destroy', 'linger'),
    );

    // Two of the NameNode, four of the ResourceManager, two of each DataNode and one of each NodeManager.
    expect(tap.ports).toHaveLength(6 + 3 * WORKERS);
    for (const [seed, address] of tap.ports.entries()) {
      const sendings = (await fc.sample(attempts, { seed, numRuns: 150 })).map(
        async ([bytes, damage, ending]) => {
          const connection = await host.network.connect(address);
          connection.receive({ data() {}, closed() {} });
          connection.write(damaged(bytes, damage));
          await sleep(host.clock, 20);
          if (ending !== 'linger') connection[ending]();
        },
      );
      await Promise.all(sendings);
    }
  }));

test('a write or read that has one call, packet, ack or answer damaged comes to an end', () =>
  withBystander(async (world) => {
    const { tap } = world;
    const intact = tap.alter;
    let messages = 0;
    tap.alter = (bytes) => ++messages && bytes;
    await writeAndRead(world, '/tmp/counted');

    let spoilt = 0;
    const rounds = await fc.sample(damages, { seed: 1, numRuns: 2 * messages });
    for (const [round, damage] of rounds.entries()) {
      let ahead = round % (rounds.length / 2);
      tap.alter = (bytes) => (ahead-- === 0 && ++spoilt ? damaged(bytes, damage) : bytes);
      await writeAndRead(world, `/tmp/damaged${round}`).catch((error) => {
        expect(error).not.toBeInstanceOf(TypeError);
      });
    }
    tap.alter = intact;
    expect(spoilt).toBeGreaterThan(rounds.length * 0.9);
  }));

test('the NameNode answers senseless arguments with exceptions, and can replay what it accepted', () =>
  withBystander(async ({ cluster, fs, host, config }) => {
    await writeAndRead({ host, config }, '/tmp/ann/file');
    await fs.snapshots.allow('/tmp/ann');
    const paths = ['/tmp/ann', '/tmp/ann/file', '/tmp/ann/new', '/tmp/ann/file/x', '/tmp/ann/.snapshot/a'];
    const strings = fc.constantFrom(...paths, ...paths, '', '/', 'a', 'ann', '//', '/..', '\0', '__proto__');
    const address = config.get(masterAddresses.nameNode);
    const nameNode = new RpcClient(host, ClientProtocol, { address, user: 'ann' });

    const calls = Object.entries(ClientProtocol.methods).map(([name, { request }]) =>
      fc.tuple(fc.constant(name), valuesOf(request, strings)),
    );
    for (const [name, argument] of await fc.sample(fc.oneof(...calls), { seed: 1, numRuns: 3000 })) {
      await nameNode.call(name, argument).catch((error) => expect(error).toBeInstanceOf(HadoopError));
    }

    const before = await fs.contentSummary('/');
    await cluster.fault({ kind: 'restart', target: 'nn1' });
    await cluster.nameNode.daemon.writable;
    expect(await fs.contentSummary('/')).toEqual(before);
  }));
