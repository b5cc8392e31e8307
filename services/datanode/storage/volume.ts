import { makeDirectoryDurably } from '../../../shared/host/directories.ts';
import type { Disk } from '../../../shared/host/host.ts';
import type { StorageReport } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import type { StorageType } from '../../../shared/protocol/hdfs/types.ts';
import { fileName, type Label, parseFileName } from './label.ts';
import { ReplicaFile } from './replica-file.ts';

/** A folder of replica files, which the NameNode knows as one storage. */
export class Volume {
  #usedBytes = 0;

  constructor(
    private readonly disk: Disk,
    private readonly directory: string,
    readonly storageId: string,
    readonly type: StorageType,
  ) {}

  /** The replicas that an earlier run left here. */
  async load(): Promise<Label[]> {
    await makeDirectoryDurably(this.disk, this.directory);
    const labels = (await this.disk.list(this.directory)).flatMap((name) => parseFileName(name) ?? []);
    this.#usedBytes = labels.reduce((sum, { committed }) => sum + committed.length, 0);
    return labels;
  }

  async open(label: Label, mode: 'read' | 'create' | 'update'): Promise<ReplicaFile> {
    return new ReplicaFile(await this.disk.open(this.#path(label), mode), label.checksum);
  }

  async relabel(from: Label, to: Label): Promise<void> {
    await this.disk.rename(this.#path(from), this.#path(to));
    this.#usedBytes += to.committed.length - from.committed.length;
  }

  syncLabels(): Promise<void> {
    return this.disk.syncDirectory(this.directory);
  }

  async remove(label: Label): Promise<void> {
    await this.disk.remove(this.#path(label));
    this.#usedBytes -= label.committed.length;
  }

  async report(): Promise<StorageReport> {
    const { capacityBytes, freeBytes } = await this.disk.space(this.directory);
    const { storageId, type } = this;
    return {
      storageId,
      type,
      capacityBytes,
      usedBytes: this.#usedBytes,
      remainingBytes: freeBytes,
      failed: false,
    };
  }

  #path(label: Label): string {
    return `${this.directory}/${fileName(label)}`;
  }
}
