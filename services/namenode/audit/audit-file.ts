import { posix } from 'node:path';
import type { DiskFile, Host } from '../../../shared/host/host.ts';

/** Text appended to a file. When that is full it becomes `<path>.1`, in place of the one before. */
export class AuditFile {
  #file: DiskFile | undefined;
  #sizeBytes = 0;

  constructor(
    private readonly disk: Host['disk'],
    private readonly path: string,
    private readonly maxBytes: number,
  ) {}

  /** One call at a time. */
  async append(text: string): Promise<void> {
    const bytes = Buffer.from(text);
    this.#file ??= await this.#open();
    if (this.#sizeBytes > 0 && this.#sizeBytes + bytes.length > this.maxBytes) {
      const full = this.#file;
      this.#file = undefined;
      await full.close();
      await this.disk.rename(this.path, `${this.path}.1`);
      this.#file = await this.#open();
    }
    await this.#file.write(this.#sizeBytes, [bytes]);
    this.#sizeBytes += bytes.length;
  }

  async #open(): Promise<DiskFile> {
    await this.disk.makeDirectory(posix.dirname(this.path));
    const existing = await this.disk.stat(this.path);
    this.#sizeBytes = existing?.sizeBytes ?? 0;
    return this.disk.open(this.path, existing ? 'update' : 'create');
  }
}
