import type { Disk, DiskFile } from '../../../shared/host/host.ts';

/** Where some bytes lie in a spill file. */
export type Extent = Readonly<{ start: number; sizeBytes: number }>;

/** A scratch file that is only appended to. */
export class SpillFile {
  sizeBytes = 0;

  static async create(disk: Disk, path: string): Promise<SpillFile> {
    const file = await disk.open(path, 'create');
    // Without a name, the file goes when it is closed, and also when the executor is killed.
    await disk.remove(path);
    return new SpillFile(file);
  }

  private constructor(private readonly file: DiskFile) {}

  async append(bytes: Buffer): Promise<Extent> {
    const start = this.sizeBytes;
    this.sizeBytes += bytes.length;
    await this.file.write(start, [bytes]);
    return { start, sizeBytes: bytes.length };
  }

  read({ start, sizeBytes }: Extent): Promise<Buffer> {
    return this.file.read(start, sizeBytes);
  }

  readNow({ start, sizeBytes }: Extent): Buffer {
    return this.file.readNow(start, sizeBytes);
  }

  /** May be called again. */
  close(): Promise<void> {
    return this.file.close();
  }
}
