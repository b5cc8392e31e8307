import type { Timer } from '../../host/host.ts';
import { every, withTimeout } from '../../host/time.ts';
import { IOException } from '../../protocol/exceptions.ts';
import { PipelineAck } from '../../protocol/hdfs/transfer.ts';
import type { ExtendedBlock, LocatedBlock } from '../../protocol/hdfs/types.ts';
import { asError } from '../../util/errors.ts';
import { type Channel, WRITE_TIMEOUT_MS } from '../transfer/channel.ts';
import { dataPacket, HEARTBEAT_SEQNO, heartbeatPacket, lastPacket, type Packet } from '../transfer/packet.ts';
import { checkAck, PipelineError } from '../transfer/pipeline.ts';
import type { OpenFile } from './open-file.ts';
import { Pipeline } from './pipeline.ts';

/**
 * Sends one block down its pipeline. Each packet is kept until every node has acknowledged it, so a broken
 * pipeline is mended in the background, unseen by the caller. The caller makes one call at a time.
 */
export class BlockWriter {
  readonly #unacked: Packet[] = [];
  readonly #heartbeat: Timer;
  /** Absent during a recovery. */
  #channel: Channel | undefined;
  #nextSeqno = 0;
  #sentBytes: number;
  #ackedBytes: number;
  #closing = false;
  #recoveriesSinceAck = 0;
  #failure: Error | undefined;
  #progress: PromiseWithResolvers<void> | undefined;

  private constructor(
    private readonly file: OpenFile,
    readonly pipeline: Pipeline,
    channel: Channel,
  ) {
    const { host, settings } = file.session;
    this.#sentBytes = pipeline.block.numBytes;
    this.#ackedBytes = pipeline.block.numBytes;
    // DataNodes hang up on a writer that stays silent for the whole time-out.
    this.#heartbeat = every(host.clock, settings.socketTimeoutMs / 2, () => {
      if (!this.#closing) this.#channel?.sendPacket(heartbeatPacket());
    });
    this.#supervise(channel).catch((error) => this.abort(asError(error)));
  }

  static async start(file: OpenFile, previous: ExtendedBlock | undefined): Promise<BlockWriter> {
    const { pipeline, channel } = await Pipeline.forNewBlock(file, previous);
    return new BlockWriter(file, pipeline, channel);
  }

  static async resume(file: OpenFile, located: LocatedBlock): Promise<BlockWriter> {
    const { pipeline, channel } = await Pipeline.forAppend(file, located);
    return new BlockWriter(file, pipeline, channel);
  }

  get sentBytes(): number {
    return this.#sentBytes;
  }

  /** Resolves when there is room for another packet. */
  send(offset: number, data: Buffer, sync: boolean): Promise<void> {
    this.#sentBytes = offset + data.length;
    this.#enqueue({ ...dataPacket(this.file.checksum, this.#nextSeqno++, offset, [data]), sync });
    return this.#unackedAtMost(this.file.session.settings.packetsInFlight - 1);
  }

  acknowledged(): Promise<void> {
    return this.#unackedAtMost(0);
  }

  /** Finalizes the replicas, and returns the block as the NameNode is to commit it. */
  async finish(sync: boolean): Promise<ExtendedBlock> {
    // Once one node has finalized its replica, no data can be sent again.
    await this.acknowledged();
    this.#closing = true;
    this.#enqueue({ ...lastPacket(this.#nextSeqno++, this.#sentBytes), sync });
    await this.acknowledged();
    return { ...this.pipeline.block, numBytes: this.#sentBytes };
  }

  abort(reason: Error): void {
    this.#failure ??= reason;
    this.#heartbeat.cancel();
    this.#channel?.destroy();
    this.#progress?.resolve();
  }

  #enqueue(packet: Packet): void {
    this.#unacked.push(packet);
    this.#channel?.sendPacket(packet);
  }

  async #unackedAtMost(count: number): Promise<void> {
    while (!this.#failure && this.#unacked.length > count) {
      this.#progress = Promise.withResolvers<void>();
      // Heartbeats would keep a pipeline that has swallowed a packet alive for ever.
      const { clock } = this.file.session.host;
      await withTimeout(clock, WRITE_TIMEOUT_MS, 'waiting for an ack', this.#progress.promise).catch(
        (error) => this.abort(IOException(`No ack received. ${asError(error).message}`)),
      );
    }
    if (this.#failure) throw this.#failure;
  }

  async #supervise(first: Channel): Promise<void> {
    let failure = await this.#stream(first);
    while (failure && !this.#failure) {
      const { recoveryRetries } = this.file.session.settings;
      if (++this.#recoveriesSinceAck > recoveryRetries) {
        throw IOException(`Failing write. Tried pipeline recovery ${recoveryRetries} times without success.`);
      }
      const progress = { ackedBytes: this.#ackedBytes, sentBytes: this.#sentBytes, closing: this.#closing };
      const channel = await this.pipeline.recover(failure, progress);
      if (progress.closing || this.#failure) {
        // Recovering a block that was closing has finalized it, so the last packet is not sent again.
        channel.destroy();
        this.#settleOldest();
        break;
      }
      failure = await this.#stream(channel);
    }
    this.#heartbeat.cancel();
  }

  /** Uses the channel until the block's last packet is acknowledged, or returns why that cannot be. */
  async #stream(channel: Channel): Promise<PipelineError | undefined> {
    this.#channel = channel;
    for (const packet of this.#unacked) channel.sendPacket(packet);
    try {
      while (!this.#closing || this.#unacked.length > 0) this.#takeAck(await channel.receive(PipelineAck));
      channel.end();
      return undefined;
    } catch (cause) {
      channel.destroy();
      // Where no node names another, the first is to blame.
      return cause instanceof PipelineError ? cause : new PipelineError(0, asError(cause).message, { cause });
    } finally {
      this.#channel = undefined;
    }
  }

  #takeAck(ack: PipelineAck): void {
    checkAck(ack);
    if (ack.seqno === HEARTBEAT_SEQNO) return;
    const oldest = this.#unacked[0];
    if (ack.seqno !== oldest?.seqno) throw new Error(`Packet ${ack.seqno} was acknowledged out of turn`);
    this.#ackedBytes = oldest.offset + oldest.dataLength;
    this.#recoveriesSinceAck = 0;
    this.#settleOldest();
  }

  #settleOldest(): void {
    this.#unacked.shift();
    this.#progress?.resolve();
  }
}
