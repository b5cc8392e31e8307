// A simulated cluster, with ways to look at and damage what its DataNodes store.
import { sleep } from '../../../shared/host/time.ts';
import { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import { systemError } from '../../../shared/util/errors.ts';
import { noise } from '../../support/noise.ts';
import { until, withSimulatedCluster } from '../../support/simulated-cluster.ts';

export const CONTENT = noise(10_000, 'blocks');

const SMALL_BLOCKS = { 'dfs.blocksize': '16k', 'dfs.namenode.fs-limits.min-block-size': '1k' };

class World {
  #disks = new Map();

  constructor({ sim, cluster, host, config, fs }) {
    Object.assign(this, { sim, cluster, host, config, fs });
    this.call = this.as('hadoop');
  }

  until = (condition, withinMs) => until(this.sim.clock, condition, withinMs);
  pass = (ms) => sleep(this.sim.clock, ms);
  kill = (target) => this.cluster.fault({ kind: 'kill', target });
  restart = (target) => this.cluster.fault({ kind: 'restart', target });
  machineOf = (node) => this.sim.machine(node === 'nn1' ? 'master' : node.replace('dn', 'worker'));
  nameNode = () => this.cluster.nameNode.daemon;
  summaryOf = (node) =>
    this.nameNode()
      .summary()
      .dataNodes.find(({ name }) => name === node);
  stats = () => this.call('getFsReplicatedBlockStats', {});
  isIntact = async (path) => (await this.fs.readFile(path)).equals(CONTENT);

  as(user) {
    const client = new RpcClient(this.host, ClientProtocol, {
      address: this.nameNode().address,
      user,
      retryForMs: 60_000,
    });
    return (method, request) => client.call(method, request);
  }

  /** Where the NameNode says that the file's first block is. */
  async replicas(src) {
    const { locations } = await this.call('getBlockLocations', { src, offset: 0, length: 1 });
    const [{ locations: nodes, storageTypes }] = locations.blocks;
    return nodes.map(({ id, location }, index) => ({
      node: id.hostName.replace('worker', 'dn'),
      rack: location,
      type: storageTypes[index],
    }));
  }

  holders = async (src) => (await this.replicas(src)).map(({ node }) => node).sort();
  types = async (src) =>
    (await this.replicas(src))
      .map(({ type }) => type)
      .sort()
      .join();

  diskOf(node) {
    if (!this.#disks.has(node)) this.#disks.set(node, this.machineOf(node).boot('test').host.disk);
    return this.#disks.get(node);
  }

  async filesOn(node, volume = 1) {
    const folder = `/data/${node}/volume${volume}`;
    return (await this.diskOf(node).list(folder)).map((name) => `${folder}/${name}`);
  }

  /** Flips the last byte of each replica on the node. */
  async corrupt(node) {
    for (const path of await this.filesOn(node)) {
      const bytes = await this.diskOf(node).readFile(path);
      bytes[bytes.length - 1] ^= 0xff;
      await this.diskOf(node).writeFile(path, bytes);
    }
  }

  /** Judged from the disks, whatever the NameNode believes. */
  async copiesOnDisk() {
    const copies = { good: 0, bad: 0 };
    for (const { name } of this.nameNode().summary().dataNodes) {
      for (const path of await this.filesOn(name)) {
        const bytes = await this.diskOf(name)
          .readFile(path)
          .catch(() => undefined);
        if (bytes && path.endsWith('.final')) copies[bytes.includes(CONTENT) ? 'good' : 'bad']++;
      }
    }
    return copies;
  }

  /** Restarts the node on a disk where each path under `faults.folder` fails with `faults.code`, while that is set. */
  async withFaultyDisk(node) {
    const faults = { folder: `/data/${node}/volume1`, code: undefined };
    const codeAt = (path) => (path.startsWith(faults.folder) ? faults.code : undefined);
    const machine = this.machineOf(node);
    this.diskOf(node);
    const boot = machine.boot.bind(machine);
    machine.boot = (name) => {
      const { host, revoke } = boot(name);
      const operations = Object.entries(host.disk).map(([operation, run]) => [
        operation,
        async (path, ...rest) => {
          const code = codeAt(path);
          if (code === 'ENOSPC' && operation === 'space') return { ...(await run(path)), freeBytes: 0 };
          if (code === 'EIO' || (code && rest[0] === 'create')) throw systemError(code, path);
          const result = await run(path, ...rest);
          return operation === 'open' ? withFaultyWrites(result, () => codeAt(path)) : result;
        },
      ]);
      return { host: { ...host, disk: Object.fromEntries(operations) }, revoke };
    };
    await this.restart(node);
    await this.pass(500);
    return faults;
  }
}

function withFaultyWrites(file, codeNow) {
  const unlessFaulty =
    (operation) =>
    async (...args) => {
      if (codeNow()) throw systemError(codeNow(), operation);
      return file[operation](...args);
    };
  return {
    read: (...args) => file.read(...args),
    write: unlessFaulty('write'),
    sync: unlessFaulty('sync'),
    truncate: (sizeBytes) => file.truncate(sizeBytes),
    close: () => file.close(),
  };
}

export function withWorld({ set, ...options }, body) {
  return withSimulatedCluster({ ...options, set: { ...SMALL_BLOCKS, ...set } }, (parts) =>
    body(new World(parts)),
  );
}
