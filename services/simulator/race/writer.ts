import { HdfsFileWriter } from '../../../shared/hdfs/write/file-writer.ts';
import type { OpenFile } from '../../../shared/hdfs/write/open-file.ts';
import type { Stretch } from './content.ts';
import type { Ledger } from './ledger.ts';

/** Writes random bytes, and notes in the ledger what each answer promises. */
export class WatchedWriter {
  isOpen = true;
  readonly #writer: HdfsFileWriter;
  readonly #stretch: Stretch;
  /** A machine may have lost power with bytes that it had acknowledged, and an `hflush` not notice. */
  readonly #hasKeptPower: (host: string) => boolean;

  constructor(
    private readonly file: OpenFile,
    ledger: Ledger,
  ) {
    this.#writer = new HdfsFileWriter(file);
    this.#stretch = ledger.contentOf(file.identity.fileId).beginAt(file.startBytes);
    this.#hasKeptPower = ledger.watchPower();
  }

  async write(sizeBytes: number): Promise<void> {
    const { random } = this.file.session.host;
    const words = new Uint32Array(Math.ceil(sizeBytes / 4)).map(() => random.fraction() * 2 ** 32);
    const bytes = Buffer.from(words.buffer, 0, sizeBytes);
    this.#stretch.add(bytes);
    await this.#orGiveUp(this.#writer.write(bytes));
  }

  async hflush(): Promise<void> {
    await this.#orGiveUp(this.#writer.hflush());
    // The last block has no more than this, wherever it starts.
    const blockStart = this.#stretch.end - this.file.blockSizeBytes;
    this.#stretch.flushed(this.#writer.pipeline().filter(this.#hasKeptPower), blockStart);
  }

  async hsync(): Promise<void> {
    await this.#orGiveUp(this.#writer.hsync());
    this.#stretch.synced();
  }

  async close(): Promise<void> {
    this.isOpen = false;
    await this.#writer.close();
    this.#stretch.synced();
  }

  async abandon(): Promise<void> {
    if (this.isOpen) this.#writer.abort();
    this.isOpen = false;
  }

  async #orGiveUp(call: Promise<void>): Promise<void> {
    try {
      await call;
    } catch (error) {
      this.isOpen = false;
      throw error;
    }
  }
}
