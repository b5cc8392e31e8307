import type { Channel } from '../../../shared/hdfs/transfer/channel.ts';
import { computeChecksums, verifyChecksums } from '../../../shared/hdfs/transfer/checksums.ts';
import { type Packet, UNKNOWN_SEQNO } from '../../../shared/hdfs/transfer/packet.ts';
import { pipelineTimeoutMs } from '../../../shared/hdfs/transfer/pipeline.ts';
import { PipelineAck, type Status, type WriteBlock } from '../../../shared/protocol/hdfs/transfer.ts';
import type { DataNode } from '../context.ts';
import type { Extent } from '../storage/label.ts';
import { blockName } from '../storage/replica.ts';
import type { ReplicaWriter } from '../storage/replica-writer.ts';
import { statusOf } from './responses.ts';

const MAX_BACKLOG_BYTES = 4 * 1024 * 1024;
const MAX_UNACKNOWLEDGED_PACKETS = 256;

/** What is left to do for a packet once its data has gone to the disk and to the next node. */
type Receipt = Readonly<{
  seqno: number;
  last: boolean;
  sync: boolean;
  extent: Extent;
  flushed: Promise<void>;
}>;

export async function finalize(
  node: DataNode,
  writer: ReplicaWriter,
  extent: Extent,
  sync: boolean,
): Promise<void> {
  await node.store.commit(writer, 'FINALIZED', extent, sync || node.settings.syncOnClose);
  // Go's client calls `complete` just once, so the NameNode must know before the client does.
  await node.reporter.changed(writer.replica.label.blockId);
}

/** One node's part in a running pipeline: packets go down it, and acks come back up in the same order. */
export class BlockReceiver {
  /** One for each packet whose ack may not have been sent yet, each waiting for the one before. */
  readonly #acks: Promise<void>[] = [];
  #failed = false;

  constructor(
    private readonly node: DataNode,
    private readonly request: WriteBlock,
    private readonly writer: ReplicaWriter,
    private readonly upstream: Channel,
    private readonly downstream: Channel | undefined,
  ) {}

  /** Rejects when the upstream connection ends before the block does. */
  async run(): Promise<void> {
    // A client may fall silent while it waits for acks. A silent node further down must be found out first.
    const nodeCount = 1 + this.request.targets.length;
    this.upstream.setTimeoutMs(pipelineTimeoutMs(this.node.settings.socketTimeoutMs, nodeCount));
    void this.writer.evicted.then(() => {
      this.upstream.destroy();
      this.downstream?.destroy();
    });
    for (let last = false; !last;) {
      const packet = await this.upstream.receivePacket();
      last = packet.last;
      if (!this.#failed) await this.#take(this.#withChecksums(packet));
    }
    await this.#acks.at(-1);
  }

  /** Java sends none for a LAZY_PERSIST file with one replica, and leaves them to the DataNode. */
  #withChecksums(packet: Packet): Packet {
    if (packet.checksums.length > 0) return packet;
    return { ...packet, checksums: computeChecksums(this.request.checksum, packet.data) };
  }

  async #take(packet: Packet): Promise<void> {
    const { writer, downstream } = this;
    const { seqno, last, sync } = packet;
    try {
      // The last node verifies for all. But a packet that is committed here cannot wait for its verdict.
      if (!downstream || last || sync) verifyChecksums(this.request.checksum, packet);
      writer.append(packet, this.request.checksum);
    } catch (error) {
      await this.#acks.at(-1);
      return this.#fail(seqno, [statusOf(error)], error);
    }
    const hasRoom = downstream?.sendPacket(packet) ?? true;
    const receipt = { seqno, last, sync, extent: writer.received, flushed: writer.flushed };
    const previous = this.#acks.at(-1) ?? Promise.resolve();
    this.#acks.push(previous.then(() => this.#acknowledge(receipt)));

    // Reading no further is what slows the client down. A failure ends these waits, and the ack reports it.
    if (!hasRoom) await Promise.allSettled([downstream?.drained()]);
    if (writer.backlogBytes > MAX_BACKLOG_BYTES) await Promise.allSettled([receipt.flushed]);
    if (this.#acks.length > MAX_UNACKNOWLEDGED_PACKETS) await this.#acks.shift();
  }

  /** Never rejects. */
  async #acknowledge(receipt: Receipt): Promise<void> {
    if (this.#failed) return;
    const { seqno } = receipt;
    try {
      // This goes before the next node's ack, so that all nodes of the pipeline sync at the same time.
      await this.#store(receipt);
    } catch (error) {
      return this.#fail(seqno, [statusOf(error)], error);
    }
    let replies: Status[];
    try {
      replies = ['SUCCESS', ...(await this.#downstreamReplies(seqno))];
    } catch (error) {
      return this.#fail(UNKNOWN_SEQNO, ['SUCCESS', 'ERROR'], error);
    }
    if (replies.some((status) => status !== 'SUCCESS'))
      return this.#fail(seqno, replies, 'a later node failed');

    this.writer.acknowledge(receipt.extent);
    if (this.upstream.send(PipelineAck, { seqno, replies })) return;
    await this.upstream.drained().catch(() => this.upstream.destroy());
  }

  async #store({ last, sync, extent, flushed }: Receipt): Promise<void> {
    const { node, writer } = this;
    await flushed;
    if (last && this.request.stage === 'TRANSFER_RBW')
      await node.store.commit(writer, 'BEING_WRITTEN', extent, true);
    else if (last) await finalize(node, writer, extent, sync);
    else if (sync) await node.store.commit(writer, writer.replica.label.state, extent, true);
  }

  async #downstreamReplies(expectedSeqno: number): Promise<Status[]> {
    if (!this.downstream) return [];
    const { seqno, replies } = await this.downstream.receive(PipelineAck);
    if (seqno === expectedSeqno || replies.some((status) => status !== 'SUCCESS')) return replies;
    throw new Error(`The next node acknowledged packet ${seqno} in place of ${expectedSeqno}`);
  }

  /**
   * The upstream connection stays open, and further packets are dropped. Closing it could overtake this ack,
   * and then the client would blame this node for the failure of another.
   */
  #fail(seqno: number, replies: Status[], reason: unknown): void {
    if (this.#failed) return;
    this.#failed = true;
    const block = blockName(this.writer.replica.label);
    this.node.host.log.warn({ block, replies, reason: String(reason) }, 'A write pipeline broke');
    this.upstream.send(PipelineAck, { seqno, replies });
    this.downstream?.destroy();
  }
}
