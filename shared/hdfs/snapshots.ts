import type { DiffEntry } from '../protocol/hdfs/client/snapshots.ts';
import { childPath } from './path.ts';
import { toFileStatus } from './status.ts';
import { Topic } from './topic.ts';
import type { FileStatus } from './types.ts';

/** `name` is the snapshot's, and `path` is where to read it. */
export type Snapshot = FileStatus & Readonly<{ id: number }>;
export type SnapshottableDirectory = FileStatus & Readonly<{ snapshotCount: number; snapshotLimit: number }>;

/** Paths are relative to the directory that was compared, which itself is the empty path. */
export type SnapshotChange = Readonly<
  { kind: 'created' | 'deleted' | 'modified'; path: string } | { kind: 'renamed'; path: string; to: string }
>;

export class Snapshots extends Topic {
  /** For the superuser. */
  async allow(directory: string): Promise<void> {
    await this.nameNode.call('allowSnapshot', { snapshotRoot: this.resolve(directory) });
  }

  /** For the superuser, once the directory has no snapshot left. */
  async disallow(directory: string): Promise<void> {
    await this.nameNode.call('disallowSnapshot', { snapshotRoot: this.resolve(directory) });
  }

  /** Resolves to `DIRECTORY/.snapshot/NAME`. The default name is made from the time. */
  async create(directory: string, name?: string): Promise<string> {
    const request = { snapshotRoot: this.resolve(directory), snapshotName: name };
    return (await this.nameNode.call('createSnapshot', request)).snapshotPath;
  }

  async delete(directory: string, name: string): Promise<void> {
    await this.nameNode.call('deleteSnapshot', { snapshotRoot: this.resolve(directory), snapshotName: name });
  }

  async rename(directory: string, oldName: string, newName: string): Promise<void> {
    await this.nameNode.call('renameSnapshot', { snapshotRoot: this.resolve(directory), oldName, newName });
  }

  async list(directory: string): Promise<Snapshot[]> {
    const snapshotRoot = this.resolve(directory);
    const { listing } = await this.nameNode.call('getSnapshotListing', { snapshotRoot });
    return (listing?.entries ?? []).map(({ status, snapshotId }) => ({
      ...toFileStatus(childPath(snapshotRoot, '.snapshot'), status),
      id: snapshotId,
    }));
  }

  /** Those where snapshots are allowed and that the user owns. The superuser sees all. */
  async directories(): Promise<SnapshottableDirectory[]> {
    const { listing } = await this.nameNode.call('getSnapshottableDirListing', {});
    return (listing?.entries ?? []).map(({ status, parentPath, snapshotCount, snapshotQuota }) => ({
      ...toFileStatus(parentPath.toString() || '/', status),
      snapshotCount,
      snapshotLimit: snapshotQuota,
    }));
  }

  /** What changed between two snapshots. An empty name stands for the present. */
  async diff(directory: string, from: string, to = ''): Promise<SnapshotChange[]> {
    const request = { snapshotRoot: this.resolve(directory), fromSnapshot: from, toSnapshot: to };
    return (await this.nameNode.call('getSnapshotDiffReport', request)).report.entries.map(toChange);
  }
}

function toChange(entry: DiffEntry): SnapshotChange {
  const path = entry.path.toString();
  if (entry.label === 'R') return { kind: 'renamed', path, to: entry.targetPath?.toString() ?? '' };
  if (entry.label === 'M') return { kind: 'modified', path };
  return { kind: entry.label === '+' ? 'created' : 'deleted', path };
}
