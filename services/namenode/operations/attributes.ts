import type { attributeMethods } from '../../../shared/protocol/hdfs/client/attributes.ts';
import { File } from '../state/inode.ts';
import { checkReplication } from './limits.ts';
import { existingInode, lookUp } from './lookup.ts';
import { MODE_BITS } from './new-inodes.ts';
import type { Operations } from './operation.ts';

const UNCHANGED = -1;

export const attributeOperations: Operations<typeof attributeMethods> = {
  setPermission(context, { src, permission }) {
    context.safeMode.refuse(`Cannot set permission for ${src}`);
    const { id, access } = existingInode(context, src);
    context.commit({ kind: 'setAccess', id, access: { ...access, mode: permission.perm & MODE_BITS } });
    return {};
  },

  setOwner(context, { src, username, groupname }) {
    context.safeMode.refuse(`Cannot set owner for ${src}`);
    const { id, access } = existingInode(context, src);
    context.commit({
      kind: 'setAccess',
      id,
      access: { ...access, owner: username ?? access.owner, group: groupname ?? access.group },
    });
    return {};
  },

  setReplication(context, { src, replication }) {
    context.safeMode.refuse(`Cannot set replication for ${src}`);
    checkReplication(context, src, replication);
    const { inode } = lookUp(context, src);
    if (!(inode instanceof File)) return { result: false };
    context.commit({ kind: 'setReplication', id: inode.id, replication });
    return { result: true };
  },

  setTimes(context, { src, mtime, atime }) {
    context.safeMode.refuse(`Cannot set times ${src}`);
    const { id, modifiedMs, accessedMs } = existingInode(context, src);
    context.commit({
      kind: 'setTimes',
      id,
      modifiedMs: mtime === UNCHANGED ? modifiedMs : mtime,
      accessedMs: atime === UNCHANGED ? accessedMs : atime,
    });
    return {};
  },
};
