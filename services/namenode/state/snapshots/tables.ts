import type { Table } from '../../../../shared/journal/journal.ts';
import type { State } from '../state.ts';
import type { OrphanRow } from './held-blocks.ts';
import { parseVersionKey, type Snapshots } from './snapshots.ts';
import { type Entry, indexOf, type Version } from './version.ts';

type SnapshotRow = Readonly<{ id: number; rootId: number; name: string; modifiedMs: number }>;
type VersionRow = Omit<Version, 'entries'> & Readonly<{ snapshotId: number; entries?: readonly Entry[] }>;

/** The stored form of snapshots. Each table needs those before it, and the first needs the inodes. */
export function snapshotTables(state: State): Record<string, Table> {
  const { snapshots } = state;
  return {
    snapshottable: folderTable(snapshots),
    snapshot: snapshotTable(snapshots),
    version: versionTable(state),
    orphan: orphanTable(snapshots),
  };
}

function folderTable(snapshots: Snapshots): Table<number, Readonly<{ id: number }>> {
  const changed = snapshots.changed.folders;
  return {
    changed,
    save: (id) => (snapshots.folders.has(id) ? { id } : undefined),
    restore: ({ id }) => snapshots.allow(id),
    restored: () => changed.clear(),
  };
}

function snapshotTable(snapshots: Snapshots): Table<number, SnapshotRow> {
  const changed = snapshots.changed.snapshots;
  const rows: SnapshotRow[] = [];
  return {
    changed,
    save(id) {
      const snapshot = snapshots.byId.get(id);
      if (!snapshot) return undefined;
      return {
        id,
        rootId: snapshot.folder.directory.id,
        name: snapshot.name,
        modifiedMs: snapshot.modifiedMs,
      };
    },
    restore: (row) => void rows.push(row),
    restored() {
      const oldestFirst = rows.splice(0).sort((a, b) => a.id - b.id);
      for (const { id, rootId, name, modifiedMs } of oldestFirst) snapshots.add(id, rootId, name, modifiedMs);
      changed.clear();
    },
  };
}

function versionTable({ snapshots, namespace }: State): Table<string, VersionRow> {
  const changed = snapshots.changed.versions;
  return {
    changed,
    save(key) {
      const [snapshotId, inodeId] = parseVersionKey(key);
      const version = snapshots.byId.get(snapshotId)?.saved.get(inodeId);
      return version && { ...version, snapshotId, entries: version.entries && [...version.entries] };
    },
    restore({ snapshotId, entries, access, ...fields }) {
      const version = { ...fields, access: namespace.shared(access), entries: entries && indexOf(entries) };
      snapshots.keep(snapshots.get(snapshotId), version);
    },
    restored: () => changed.clear(),
  };
}

function orphanTable({ held, charges }: Snapshots): Table<number, OrphanRow> {
  return {
    changed: held.changed,
    save: (id) => held.save(id),
    restore: (row) => held.restore(row),
    restored: () => charges.settle(),
  };
}
