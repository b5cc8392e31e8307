import { makeDirectoryDurably } from '../../../shared/host/directories.ts';
import type { Disk, DiskFile, DiskSpace } from '../../../shared/host/host.ts';
import type { StorageReport } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import type { StorageType } from '../../../shared/protocol/hdfs/types.ts';
import { asError, hasCode } from '../../../shared/util/errors.ts';
import type { VolumeSettings } from '../settings.ts';
import { fileName, type Label, parseFileName } from './label.ts';
import { ReplicaFile } from './replica-file.ts';

/** The errors that may mean a broken disk. A full one, or a process out of file handles, will recover. */
const BROKEN_CODES = ['EIO', 'EROFS', 'EACCES', 'EPERM', 'ENOENT', 'ENOTDIR', 'ENODEV'];
const NO_SPACE: DiskSpace = { capacityBytes: 0, freeBytes: 0 };

/** A folder of replica files, which the NameNode knows as one storage. */
export class Volume {
  readonly #failed = Promise.withResolvers<Error>();
  /** Resolves if the disk turns out to be broken. */
  readonly failed = this.#failed.promise;
  #failure: Error | undefined;
  #probing: Promise<void> | undefined;
  #usedBytes = 0;
  /** As of the last report. */
  #space = NO_SPACE;

  constructor(
    private readonly disk: Disk,
    readonly directory: string,
    readonly storageId: string,
    private readonly settings: VolumeSettings,
  ) {}

  get type(): StorageType {
    return this.settings.type;
  }

  get isFailed(): boolean {
    return this.#failure !== undefined;
  }

  /** As in Hadoop, what other programs have taken of the disk counts towards the reserve. */
  get remainingBytes(): number {
    const { capacityBytes, freeBytes } = this.#space;
    return Math.max(0, Math.min(freeBytes, this.#shareOf(capacityBytes) - this.#usedBytes));
  }

  /** The replicas that an earlier run left here. None, if the disk is broken. */
  async load(): Promise<Label[]> {
    try {
      await makeDirectoryDurably(this.disk, this.directory);
      const labels = (await this.disk.list(this.directory)).flatMap((name) => parseFileName(name) ?? []);
      this.#usedBytes = labels.reduce((sum, { committed }) => sum + committed.length, 0);
      this.#space = await this.disk.space(this.directory);
      return labels;
    } catch (error) {
      this.#fail(error);
      return [];
    }
  }

  async open(label: Label, mode: 'read' | 'create' | 'update'): Promise<ReplicaFile> {
    const file = await this.#watch(this.disk.open(this.#path(label), mode));
    if (!this.#failure) return new ReplicaFile(this.#watchFile(file), label.checksum);
    await file.close();
    throw this.#failure;
  }

  async relabel(from: Label, to: Label): Promise<void> {
    await this.#watch(this.disk.rename(this.#path(from), this.#path(to)));
    this.#usedBytes += to.committed.length - from.committed.length;
  }

  async syncLabels(): Promise<void> {
    if (this.type !== 'RAM_DISK') await this.#watch(this.disk.syncDirectory(this.directory));
  }

  /** A failed volume is left as it is: its files may yet be the last copies. */
  async remove(label: Label): Promise<void> {
    if (this.isFailed) return;
    await this.#watch(this.disk.remove(this.#path(label)));
    this.#usedBytes -= label.committed.length;
  }

  async report(): Promise<StorageReport> {
    if (!this.isFailed)
      this.#space = await this.#watch(this.disk.space(this.directory)).catch(() => this.#space);
    if (this.isFailed) this.#space = NO_SPACE;
    return {
      storageId: this.storageId,
      type: this.type,
      failed: this.isFailed,
      capacityBytes: this.#shareOf(this.#space.capacityBytes),
      usedBytes: this.isFailed ? 0 : this.#usedBytes,
      remainingBytes: this.remainingBytes,
    };
  }

  #shareOf(capacityBytes: number): number {
    const { reservedBytes, maxBytes = Number.POSITIVE_INFINITY } = this.settings;
    return Math.max(0, Math.min(capacityBytes - reservedBytes, maxBytes));
  }

  #watchFile(file: DiskFile): DiskFile {
    return {
      read: (position, length) => this.#watch(file.read(position, length)),
      readNow: (position, length) => file.readNow(position, length),
      write: (position, chunks) => this.#watch(file.write(position, chunks)),
      truncate: (sizeBytes) => this.#watch(file.truncate(sizeBytes)),
      sync: () => (this.type === 'RAM_DISK' ? Promise.resolve() : this.#watch(file.sync())),
      close: () => file.close(),
    };
  }

  /** One bad file does not condemn a volume, so an error only has it probed. */
  #watch<T>(operation: Promise<T>): Promise<T> {
    operation.catch((error) => {
      if (meansBroken(error) && !this.isFailed) this.#probing ??= this.#probe();
    });
    return operation;
  }

  async #probe(): Promise<void> {
    const path = `${this.directory}/probe`;
    try {
      await this.disk.writeFile(path, Buffer.alloc(1));
      await this.disk.readFile(path);
      await this.disk.remove(path);
    } catch (error) {
      if (meansBroken(error)) this.#fail(error);
    }
    this.#probing = undefined;
  }

  #fail(error: unknown): void {
    this.#failure = asError(error);
    this.#space = NO_SPACE;
    this.#failed.resolve(this.#failure);
  }

  #path(label: Label): string {
    return `${this.directory}/${fileName(label)}`;
  }
}

function meansBroken(error: unknown): boolean {
  return BROKEN_CODES.some((code) => hasCode(error, code));
}
