import type { Appliers } from './applier.ts';

export type SnapshotEdits = {
  allowSnapshots: { rootId: number };
  disallowSnapshots: { rootId: number };
  createSnapshot: { id: number; rootId: number; name: string; atMs: number };
  renameSnapshot: { id: number; name: string; atMs: number };
  deleteSnapshot: { id: number; atMs: number };
  /** Ends the recovery of a block that only snapshots hold. */
  finishOrphan: { id: number; generationStamp: number; numBytes: number };
};

export const snapshotAppliers: Appliers<SnapshotEdits> = {
  allowSnapshots: ({ snapshots }, { rootId }) => snapshots.allow(rootId),

  disallowSnapshots: ({ snapshots }, { rootId }) => snapshots.disallow(rootId),

  createSnapshot({ snapshots, namespace, identity }, { id, rootId, name, atMs }) {
    identity.update({ lastSnapshotId: id });
    namespace.modify(rootId).modifiedMs = atMs;
    snapshots.add(id, rootId, name, atMs);
  },

  renameSnapshot: ({ snapshots }, { id, name, atMs }) => snapshots.rename(id, name, atMs),

  deleteSnapshot({ snapshots, namespace }, { id, atMs }) {
    const { directory } = snapshots.get(id).folder;
    snapshots.delete(id);
    namespace.modify(directory.id).modifiedMs = atMs;
  },

  finishOrphan({ snapshots }, fields) {
    const { file } = snapshots.held.finishOrphan(fields);
    snapshots.charges.inodeChanged(file.id);
  },
};
