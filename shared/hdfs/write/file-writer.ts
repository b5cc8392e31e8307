import { IOException } from '../../protocol/exceptions.ts';
import type { ExtendedBlock, LocatedBlock } from '../../protocol/hdfs/types.ts';
import { asError } from '../../util/errors.ts';
import type { FileData, FileWriter } from '../types.ts';
import { BlockWriter } from './block-writer.ts';
import { bytesOf } from './content.ts';
import type { OpenFile } from './open-file.ts';
import { PacketBuffer } from './packet-buffer.ts';

/** Cuts what is written into blocks and packets. */
export class HdfsFileWriter implements FileWriter {
  #buffer: PacketBuffer;
  /** Absent until the block's first packet is sent. */
  #block: BlockWriter | undefined;
  #previous: ExtendedBlock | undefined;
  /** The block that an append goes on with, until that one is finished. */
  #reopened: LocatedBlock | undefined;
  #blockIsPersisted = false;
  /** After one `hsync`, blocks are synced as they end, because the next `hsync` cannot reach back to them. */
  #syncsBlocks = false;
  #lastCall: Promise<unknown> = Promise.resolve();
  #closed: Promise<void> | undefined;
  #failure: Error | undefined;

  constructor(private readonly file: OpenFile) {
    this.#previous = file.end.lastBlock;
    this.#reopened = file.end.reopened;
    this.#buffer = this.#newBuffer();
    file.session.holdLease(this);
  }

  write(data: FileData): Promise<void> {
    return this.#inTurn(async () => {
      const bytes = bytesOf(data);
      for (let taken = 0; taken < bytes.length;) {
        if (this.#buffer.end === this.file.blockSizeBytes) await this.#finishBlock();
        taken += this.#buffer.add(bytes.subarray(taken));
        if (this.#buffer.room === 0) await this.#sendPacket(false);
      }
    });
  }

  hflush(): Promise<void> {
    return this.#inTurn(() => this.#flush(false));
  }

  hsync(): Promise<void> {
    return this.#inTurn(() => this.#flush(true));
  }

  close(): Promise<void> {
    this.#closed ??= this.#inTurn(async () => {
      await this.#finishBlock();
      await this.file.complete(this.#previous);
      this.file.session.releaseLease(this);
    });
    return this.#closed;
  }

  pipeline(): string[] {
    return this.#block?.pipeline.hosts() ?? [];
  }

  abort(): void {
    this.#fail(IOException(`Writing ${this.file.identity.src} was aborted`));
  }

  #inTurn(call: () => Promise<void>): Promise<void> {
    if (this.#closed) return Promise.reject(IOException(`Stream closed: ${this.file.identity.src}`));
    const result = this.#lastCall.then(() => {
      if (this.#failure) throw this.#failure;
      return call();
    });
    this.#lastCall = result.catch((error) => this.#fail(asError(error)));
    return result;
  }

  #fail(error: Error): void {
    this.#failure ??= error;
    this.#block?.abort(error);
    this.file.session.releaseLease(this);
  }

  async #flush(sync: boolean): Promise<void> {
    this.#syncsBlocks ||= sync;
    if (this.#hasUnsentData() || (sync && this.#block)) await this.#sendPacket(sync);
    if (!this.#block) return;
    await this.#block.acknowledged();
    this.file.flushed = true;
    if (!this.#blockIsPersisted) await this.file.persistBlocks(this.#block.sentBytes);
    this.#blockIsPersisted = true;
  }

  async #sendPacket(sync: boolean): Promise<void> {
    this.#block ??= await (this.#reopened
      ? BlockWriter.resume(this.file, this.#reopened)
      : BlockWriter.start(this.file, this.#previous));
    if (this.#failure) throw this.#failure;
    const { offset, data } = this.#buffer.take();
    await this.#block.send(offset, data, sync);
  }

  async #finishBlock(): Promise<void> {
    if (this.#hasUnsentData()) await this.#sendPacket(false);
    if (!this.#block) return;
    this.#previous = await this.#block.finish(this.#syncsBlocks);
    this.#block = undefined;
    this.#reopened = undefined;
    this.#blockIsPersisted = false;
    this.#buffer = this.#newBuffer();
  }

  #hasUnsentData(): boolean {
    return this.#buffer.end > (this.#block?.sentBytes ?? this.#startOffset());
  }

  #startOffset(): number {
    return this.#reopened?.block.numBytes ?? 0;
  }

  #newBuffer(): PacketBuffer {
    const { packetBytes, bytesPerChecksum } = this.file.session.settings;
    return new PacketBuffer(packetBytes, bytesPerChecksum, this.file.blockSizeBytes, this.#startOffset());
  }
}
