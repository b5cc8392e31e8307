import { formatAddress } from '../../host/address.ts';
import type { Host, Timer } from '../../host/host.ts';
import { type Checksum, ClientReadStatus, ReadBlock } from '../../protocol/hdfs/transfer.ts';
import type { DatanodeInfo, ExtendedBlock } from '../../protocol/hdfs/types.ts';
import type { Token } from '../../protocol/security.ts';
import { slicePieces } from '../../util/buffers.ts';
import { Channel, Op, OperationError, transferAddress } from './channel.ts';
import { verifyChecksums } from './checksums.ts';

/** DataNodes keep an idle connection for 4 s, but it also keeps this process alive. */
const KEEP_IDLE_MS = 1000;
const MAX_IDLE_CHANNELS = 16;

export type BlockRange = Readonly<{
  block: ExtendedBlock;
  token: Token;
  offset: number;
  length: number;
  verifyChecksums?: boolean;
}>;

type Reading = Readonly<{ channel: Channel; checksum: Checksum }>;
type IdleChannel = Readonly<{ address: string; channel: Channel; expiry: Timer }>;

/** Reads replicas, and keeps its connections for a moment so that the next read can use them. */
export class BlockReader {
  readonly #idle = new Set<IdleChannel>();

  constructor(
    private readonly host: Host,
    private readonly clientName: string,
    private readonly timeoutMs: number,
  ) {}

  /**
   * Exactly the range's bytes, each verified before it is given out unless the range says not to. Throws
   * `ChecksumException` for a corrupt replica, and an `OperationError` if the node refuses.
   */
  async *read(node: DatanodeInfo, range: BlockRange): AsyncGenerator<Buffer> {
    const { channel, checksum } = await this.#start(node, range);
    const end = range.offset + range.length;
    const verifies = range.verifyChecksums ?? true;
    let position = range.offset;
    let reusable = false;
    try {
      for (let packet = await channel.receivePacket(); !packet.last; packet = await channel.receivePacket()) {
        if (packet.offset > position) throw new Error(`The DataNode skipped the bytes at offset ${position}`);
        if (verifies) verifyChecksums(checksum, packet);
        // The DataNode sends whole chunks, which may reach past either end of the range.
        for (const piece of slicePieces(packet.data, position - packet.offset, end - packet.offset)) {
          position += piece.length;
          yield piece;
        }
      }
      if (position < end) throw new Error(`The replica ends at offset ${position}, before ${end}`);
      channel.send(ClientReadStatus, { status: verifies ? 'CHECKSUM_OK' : 'SUCCESS' });
      reusable = true;
    } finally {
      if (reusable) this.#keep(node, channel);
      else channel.destroy();
    }
  }

  /** Closes the idle connections. */
  close(): void {
    for (const idle of this.#idle) this.#take(idle).end();
  }

  async #start(node: DatanodeInfo, range: BlockRange): Promise<Reading> {
    const address = formatAddress(transferAddress(node));
    const idle = [...this.#idle].findLast((candidate) => candidate.address === address);
    if (idle) {
      try {
        return await this.#request(this.#take(idle), range);
      } catch (error) {
        // Anything but a refusal may only mean that the node had closed the idle connection.
        if (error instanceof OperationError) throw error;
      }
    }
    return this.#request(await Channel.open(this.host, node, this.timeoutMs), range);
  }

  async #request(channel: Channel, { block, token, offset, length }: BlockRange): Promise<Reading> {
    try {
      const header = { base: { block, token }, clientName: this.clientName };
      channel.sendOp(Op.readBlock, ReadBlock, { header, offset, length });
      const { readChecksumInfo } = await channel.receiveSuccess();
      if (!readChecksumInfo) throw new Error('The DataNode did not name its kind of checksum');
      return { channel, checksum: readChecksumInfo.checksum };
    } catch (error) {
      channel.destroy();
      throw error;
    }
  }

  #keep(node: DatanodeInfo, channel: Channel): void {
    const [oldest] = this.#idle;
    if (oldest && this.#idle.size >= MAX_IDLE_CHANNELS) this.#take(oldest).end();
    const expiry = this.host.clock.after(KEEP_IDLE_MS, () => this.#take(idle).end());
    const idle = { address: formatAddress(transferAddress(node)), channel, expiry };
    this.#idle.add(idle);
  }

  #take(idle: IdleChannel): Channel {
    this.#idle.delete(idle);
    idle.expiry.cancel();
    return idle.channel;
  }
}
