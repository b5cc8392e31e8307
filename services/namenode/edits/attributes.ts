import type { Access } from '../state/inode.ts';
import type { Appliers } from './applier.ts';

export type AttributeEdits = {
  setAccess: { id: number; access: Access };
  setReplication: { id: number; replication: number };
  setTimes: { id: number; modifiedMs: number; accessedMs: number };
};

export const attributeAppliers: Appliers<AttributeEdits> = {
  setAccess({ namespace }, { id, access }) {
    namespace.modify(id).access = namespace.shared(access);
  },

  setReplication({ namespace, blocks }, { id, replication }) {
    const file = namespace.modifyFile(id);
    file.replication = replication;
    for (const block of file.blocks) blocks.changed(block);
  },

  setTimes({ namespace }, { id, modifiedMs, accessedMs }) {
    const inode = namespace.modify(id);
    inode.modifiedMs = modifiedMs;
    inode.accessedMs = accessedMs;
  },
};
