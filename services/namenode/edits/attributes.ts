import { invariant } from '../../../shared/util/errors.ts';
import { type Access, Directory } from '../state/inode.ts';
import type { Quota } from '../state/quotas/quota.ts';
import type { Appliers } from './applier.ts';

export type AttributeEdits = {
  setAccess: { id: number; access: Access };
  setQuota: { id: number; quota: Quota | undefined };
  setReplication: { id: number; replication: number };
  setTimes: { id: number; modifiedMs: number; accessedMs: number };
};

export const attributeAppliers: Appliers<AttributeEdits> = {
  setAccess({ namespace }, { id, access }) {
    namespace.modify(id).access = namespace.shared(access);
  },

  setQuota({ namespace }, { id, quota }) {
    const directory = namespace.modify(id);
    invariant(directory instanceof Directory, `inode ${id} is a folder`);
    directory.quota = quota;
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
