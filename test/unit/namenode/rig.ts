// A NameNode on a simulated machine, driven over RPC by a client and by DataNodes that do only as a test says.
import { expect } from 'vitest';
import { startNameNode } from '../../../services/namenode/index.ts';
import { Configuration } from '../../../shared/config/configuration.ts';
import { Simulation } from '../../../shared/host/simulated/simulation.ts';
import { sleep } from '../../../shared/host/time.ts';
import { ClientProtocol, CreateFlag } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { DatanodeProtocol } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import { daemonToken } from '../../../shared/rpc/tokens.ts';

const SECRET = Buffer.from('secret');
const ADDRESS = { host: 'master', port: 8020 };
const SERVICE_ADDRESS = { host: 'master', port: 8021 };
export const clientName = 'writer';

export function createRequest(src, options = {}) {
  const request = {
    src,
    clientName,
    masked: { perm: 0o644 },
    createFlag: CreateFlag.create,
    createParent: true,
  };
  return { ...request, replication: 3, blockSize: 2 ** 20, ...options };
}

class ScriptedDataNode {
  deletions = [];
  copies = [];

  constructor(sim, name, rack) {
    this.name = name;
    this.rack = rack;
    this.host = sim.machine(name).boot(name).host;
    const { ip: ipAddr } = this.host.network;
    this.id = { ipAddr, hostName: name, datanodeUuid: name, xferPort: 1, infoPort: 2, ipcPort: 3 };
    this.storages = [
      { storageId: name, type: 'DISK', capacityBytes: 2 ** 40, usedBytes: 0, remainingBytes: 2 ** 40 },
    ];
  }

  /** Starts a session. Without `blocks`, the full report is left unfinished. */
  async join(blocks, { clusterId, heartbeats = true } = {}) {
    this.rpc = new RpcClient(this.host, DatanodeProtocol, {
      address: SERVICE_ADDRESS,
      token: daemonToken(SECRET, this.name),
    });
    const { id, rack, storages } = this;
    const session = await this.rpc.call('register', { id, rack, storages, clusterId });
    if (heartbeats) this.#takeCommands(this.rpc).catch(() => {});
    if (blocks) await this.report(blocks, { endsFullReport: true });
    return session;
  }

  report(blocks, rest = {}) {
    const replicas = blocks.map((block) => ({ state: 'FINALIZED', ...block }));
    return this.rpc.call('reportReplicas', { storages: [{ storageId: this.name, replicas }], ...rest });
  }

  leave() {
    this.rpc.close();
  }

  async #takeCommands(rpc) {
    for (;;) {
      const { deletions, copies } = await rpc.call('heartbeat', { storages: this.storages });
      this.deletions.push(...deletions);
      this.copies.push(...copies);
    }
  }
}

class Rig {
  nodes = [];

  constructor(sim, set) {
    this.sim = sim;
    this.config = new Configuration({
      'dfs.namenode.servicerpc-address': 'master:8021',
      'hadoop.user.group.static.mapping.overrides': 'alice=supergroup',
      ...set,
    });
    const { host } = sim.machine('client').boot('client');
    this.clientHost = host;
    this.client = new RpcClient(host, ClientProtocol, {
      address: ADDRESS,
      user: 'alice',
      retryForMs: 60_000,
    });
  }

  call = (method, request) => this.client.call(method, request);
  /** Like `call`, on a new connection of that user's. */
  as(user, options) {
    const client = new RpcClient(this.clientHost, ClientProtocol, { address: ADDRESS, user, ...options });
    return (method, request) => client.call(method, request);
  }
  pass = (ms) => sleep(this.sim.clock, ms);
  summary = () => this.nameNode.summary();
  node = (name) => this.nodes.find((node) => node.name === name);
  nodesOf = ({ locations }) => locations.map(({ id }) => this.node(id.hostName));

  /** Starts the NameNode, after cutting the power of any that runs. */
  async restart(dataDir = '/nn') {
    const machine = this.sim.machine('master');
    await machine.losePower();
    const setup = { name: 'nn1', config: this.config, dataDir, secret: SECRET, superuser: 'hadoop' };
    this.nameNode = await startNameNode(machine.boot('nn1').host, setup);
  }

  async addNode(rack, options) {
    const node = new ScriptedDataNode(this.sim, `dn${this.nodes.length + 1}`, rack);
    this.nodes.push(node);
    await node.join([], options);
    return node;
  }

  /** Creates a file and gives it its first block. */
  async startFile(src, options) {
    const { status } = await this.call('create', createRequest(src, options));
    const file = { src, clientName, fileId: status.fileId };
    const { block: located } = await this.call('addBlock', file);
    return { file, located, block: { ...located.block, numBytes: 100 }, holders: this.nodesOf(located) };
  }

  /** A closed file of one block of 100 bytes. */
  async writeFile(src, options) {
    const written = await this.startFile(src, options);
    for (const holder of written.holders) await holder.report([written.block]);
    await this.call('complete', { ...written.file, last: written.block });
    return { ...written, spares: this.nodes.filter((node) => !written.holders.includes(node)) };
  }

  async locate(src) {
    return (await this.call('getBlockLocations', { src, offset: 0, length: 2 ** 40 })).locations;
  }

  /** The commands given since the last time of asking, once they have had time to arrive. */
  async commands() {
    await this.pass(100);
    return this.nodes.flatMap(({ name, deletions, copies }) => [
      ...deletions.splice(0).map((deletion) => ({ deleteOn: name, ...deletion })),
      ...copies.splice(0).map((copy) => ({ from: name, to: this.nodesOf(copy).map((node) => node.name) })),
    ]);
  }
}

export function withNameNode({ seed = 1, nodes = 4, racks = 1, set = {} }, body) {
  const sim = new Simulation({ seed });
  return sim.run(async () => {
    const rig = new Rig(sim, set);
    await rig.restart();
    for (let index = 0; index < nodes; index++) await rig.addNode(`/rack${(index % racks) + 1}`);
    return body(rig);
  });
}

/** For `rejects.toMatchObject`. */
export function exception(name, message = '') {
  return { name, message: expect.stringContaining(message) };
}
