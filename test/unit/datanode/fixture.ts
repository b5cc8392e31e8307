// Real DataNodes on simulated machines, a stand-in NameNode, and a client that works packet by packet.
import { startDataNode } from '../../../services/datanode/index.ts';
import { Configuration } from '../../../shared/config/configuration.ts';
import { BlockTokens } from '../../../shared/hdfs/block-token.ts';
import { BlockReader } from '../../../shared/hdfs/transfer/block-reader.ts';
import type { Channel } from '../../../shared/hdfs/transfer/channel.ts';
import { dataPacket, lastPacket, type Packet } from '../../../shared/hdfs/transfer/packet.ts';
import { checkAck, openPipeline, type PipelineRequest } from '../../../shared/hdfs/transfer/pipeline.ts';
import type { Revocable } from '../../../shared/host/revocable.ts';
import { Simulation } from '../../../shared/host/simulated/simulation.ts';
import { sleep } from '../../../shared/host/time.ts';
import { ClientDatanodeProtocol, PipelineAck } from '../../../shared/protocol/hdfs/transfer.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import { FakeNameNode, NAMENODE_PORT, SECRET } from './fake-namenode.ts';

export const CRC32C = { type: 'CHECKSUM_CRC32C', bytesPerChecksum: 512 } as const;
export const BLOCK = { poolId: 'pool', blockId: 7, generationStamp: 1001, numBytes: 0 };
export const PIPELINE = ['dn1', 'dn2', 'dn3'];
export const TIMEOUT_MS = 60_000;

export function withDataNodes(names: string[], test: (bed: TestBed) => Promise<void>, seed = 1) {
  const sim = new Simulation({ seed });
  return sim.run(async () => {
    const bed = new TestBed(sim);
    await bed.nameNode.start();
    for (const name of names) await bed.start(name);
    await test(bed);
  });
}

export class TestBed {
  readonly host;
  readonly tokens;
  readonly nameNode;
  readonly reader;
  readonly #processes = new Map<string, Revocable>();

  constructor(readonly sim: Simulation) {
    this.host = sim.machine('client').boot('client').host;
    this.tokens = new BlockTokens(SECRET, this.host.clock);
    this.nameNode = new FakeNameNode(sim.machine('master'));
    this.reader = new BlockReader(this.host, 'test', TIMEOUT_MS);
  }

  get token() {
    return this.tokens.issue('alice', BLOCK.blockId, ['READ', 'WRITE', 'COPY']);
  }

  async start(name: string, set: Record<string, string> = {}) {
    const process = this.sim.machine(name).boot(name);
    this.#processes.set(name, process);
    const config = new Configuration({
      'dfs.namenode.servicerpc-address': `master:${NAMENODE_PORT}`,
      ...set,
    });
    const setup = { name, config, dataDir: '/data/dn', secret: SECRET, superuser: 'root', rack: '/rack1' };
    await (await startDataNode(process.host, setup)).registered;
  }

  async kill(name: string) {
    await this.#processes.get(name)?.revoke();
  }

  diskOf(name: string) {
    return this.sim.machine(name).boot('inspector').host.disk;
  }

  async replicaFiles(name: string, volume = '/data/dn/volume1') {
    return (await this.diskOf(name).list(volume)).map((file) => `${volume}/${file}`);
  }

  info(name: string) {
    return { id: this.nameNode.node(name).id, capacity: 0, dfsUsed: 0, remaining: 0 };
  }

  route(names: string[]) {
    return { targets: names.map((name) => this.info(name)), targetStorageTypes: [], targetStorageIds: [] };
  }

  header(token = this.token) {
    return { base: { block: BLOCK, token }, clientName: 'test' };
  }

  open(names: string[], changes: Partial<PipelineRequest> = {}) {
    const request: PipelineRequest = {
      ...this.route(names),
      header: this.header(),
      stage: 'PIPELINE_SETUP_CREATE',
      pipelineSize: names.length,
      minBytesReceived: 0,
      maxBytesReceived: 0,
      latestGenerationStamp: 0,
      checksum: CRC32C,
      ...changes,
    };
    return openPipeline(this.host, request, TIMEOUT_MS);
  }

  async write(names: string[], data: Buffer) {
    await send(await this.open(names), ...packetsOf(data), lastPacket(9999, data.length));
  }

  async read(name: string, offset: number, length: number, token = this.token) {
    const pieces = [];
    const range = { block: BLOCK, token, offset, length };
    for await (const piece of this.reader.read(this.info(name), range)) pieces.push(piece);
    return Buffer.concat(pieces);
  }

  /** Whether the node serves exactly these bytes. */
  async holds(name: string, data: Buffer) {
    return (
      (await this.visibleLength(name)) === data.length && data.equals(await this.read(name, 0, data.length))
    );
  }

  async visibleLength(name: string, token = this.token) {
    const { ipAddr, ipcPort } = this.info(name).id;
    const rpc = new RpcClient(this.host, ClientDatanodeProtocol, {
      address: { host: ipAddr, port: ipcPort },
      token,
    });
    return (await rpc.call('getReplicaVisibleLength', { block: BLOCK }).finally(() => rpc.close())).length;
  }

  /** On virtual time. */
  async until(condition: () => unknown) {
    while (!(await condition())) await sleep(this.host.clock, 1);
  }
}

/** `data` from offset `from` on, in packets of Java's size. */
export function packetsOf(data: Buffer, from = 0) {
  const packets = [];
  for (let offset = from; offset < data.length; offset += 126 * 512) {
    packets.push(dataPacket(CRC32C, offset, offset, [data.subarray(offset, offset + 126 * 512)]));
  }
  return packets;
}

/** Sends the packets back to back, and requires a successful ack for each, in order. */
export async function send(pipeline: Channel, ...packets: Packet[]) {
  for (const packet of packets) pipeline.sendPacket(packet);
  for (const { seqno } of packets) {
    const ack = await pipeline.receive(PipelineAck);
    checkAck(ack);
    if (ack.seqno !== seqno) throw new Error(`Got an ack for ${ack.seqno} in place of ${seqno}`);
  }
}
