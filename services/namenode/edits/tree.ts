import { type Access, Directory, File, type Inode, type Writer } from '../state/inode.ts';
import { ROOT_ID } from '../state/namespace.ts';
import type { State } from '../state/state.ts';
import type { Appliers } from './applier.ts';

/** How many inodes and blocks one edit may free. */
const PURGE_BUDGET = 1000;

type NewInode = { id: number; parentId: number; name: string; access: Access; atMs: number };

export type TreeEdits = {
  format: { clusterId: string; poolId: string; access: Access; atMs: number };
  addDirectory: NewInode;
  addFile: NewInode & { replication: number; blockSizeBytes: number; writer: Writer };
  move: { id: number; parentId: number; name: string; atMs: number };
  /** Takes a tree out of sight at once. If it is large, `purge` edits free the rest of it. */
  remove: { id: number; atMs: number };
  purge: { id: number };
};

export const treeAppliers: Appliers<TreeEdits> = {
  format({ identity, namespace }, { clusterId, poolId, access, atMs }) {
    identity.update({ clusterId, poolId, lastInodeId: ROOT_ID });
    namespace.register(new Directory({ id: ROOT_ID, name: '', access, modifiedMs: atMs, accessedMs: 0 }));
    namespace.modify(ROOT_ID);
  },

  addDirectory(state, { id, parentId, name, access, atMs }) {
    add(state, new Directory({ id, name, access, modifiedMs: atMs, accessedMs: 0 }), parentId, atMs);
  },

  addFile(state, { id, parentId, name, access, atMs, replication, blockSizeBytes, writer }) {
    const file = new File(
      { id, name, access, modifiedMs: atMs, accessedMs: atMs },
      replication,
      blockSizeBytes,
    );
    add(state, file, parentId, atMs);
    state.leases.grant(file, writer);
  },

  move(state, { id, parentId, name, atMs }) {
    const inode = state.namespace.modify(id);
    state.snapshots.preserveIfLeaving(inode, state.namespace.inodes.get(parentId));
    state.snapshots.noteMove(inode);
    takeOut(state, inode, atMs);
    inode.name = name;
    putIn(state, inode, parentId, atMs);
  },

  remove(state, { id, atMs }) {
    const top = state.namespace.modify(id);
    state.snapshots.preserveIfLeaving(top, undefined);
    for (const { directory } of state.snapshots.foldersWithin(top)) state.snapshots.disallow(directory.id);
    takeOut(state, top, atMs);
    state.namespace.detached.add(top);
    purge(state, top);
  },

  purge(state, { id }) {
    purge(state, state.namespace.modify(id));
  },
};

function add(state: State, inode: Inode, parentId: number, atMs: number): void {
  state.identity.update({ lastInodeId: inode.id });
  state.namespace.register(inode);
  putIn(state, state.namespace.modify(inode.id), parentId, atMs);
}

function putIn({ namespace }: State, inode: Inode, parentId: number, atMs: number): void {
  namespace.modify(parentId).modifiedMs = atMs;
  namespace.link(inode, parentId);
}

function takeOut({ namespace }: State, inode: Inode, atMs: number): void {
  if (inode.parent) namespace.modify(inode.parent.id).modifiedMs = atMs;
  namespace.unlink(inode);
}

/** Frees leaves first, so that what is left when the budget runs out is still one tree. */
function purge(state: State, top: Inode): void {
  let budget = PURGE_BUDGET;
  let inode: Inode | undefined = top;
  while (inode && budget > 0) {
    const child: Inode | undefined = inode instanceof Directory ? inode.children.last : undefined;
    const next: Inode | undefined = child ?? inode.parent;
    if (!child) budget -= free(state, inode);
    inode = next;
  }
}

/** Returns how many inodes and blocks went. */
function free({ namespace, blocks, leases }: State, leaf: Inode): number {
  namespace.unlink(leaf);
  namespace.unregister(leaf);
  if (leaf instanceof Directory) return 1;
  leases.release(leaf);
  for (const block of leaf.blocks) blocks.remove(block);
  return 1 + leaf.blocks.length;
}
