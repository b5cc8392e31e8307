import { AccessControlException } from '../../../shared/protocol/exceptions.ts';
import type { attributeMethods } from '../../../shared/protocol/hdfs/client/attributes.ts';
import { MODE_BITS } from '../access/mode.ts';
import { File } from '../state/inode.ts';
import { checkReplication } from './limits.ts';
import { existingInode, lookUp } from './lookup.ts';
import type { Context, Operations } from './operation.ts';
import { checkReplicationQuota } from './quota-checks.ts';

const UNCHANGED = -1;

export const attributeOperations: Operations<typeof attributeMethods> = {
  setPermission(context, { src, permission }) {
    context.safeMode.refuse(`Cannot set permission for ${src}`);
    const { id, access } = context.permissions.checkOwner(lookUp(context, src));
    context.commit({ kind: 'setAccess', id, access: { ...access, mode: permission.perm & MODE_BITS } });
    return {};
  },

  setOwner(context, { src, username, groupname }) {
    context.safeMode.refuse(`Cannot set owner for ${src}`);
    const { id, access } = context.permissions.checkOwner(lookUp(context, src));
    checkMayGiveAway(context, username, groupname);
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
    context.permissions.check(inode, 'WRITE');
    if (!(inode instanceof File)) return { result: false };
    checkReplicationQuota(context, [inode], inode, replication);
    context.commit({ kind: 'setReplication', id: inode.id, replication });
    return { result: true };
  },

  setTimes(context, { src, mtime, atime }) {
    context.safeMode.refuse(`Cannot set times ${src}`);
    const inode = existingInode(context, src);
    context.permissions.check(inode, 'WRITE');
    const { id, modifiedMs, accessedMs } = inode;
    context.commit({
      kind: 'setTimes',
      id,
      modifiedMs: mtime === UNCHANGED ? modifiedMs : mtime,
      accessedMs: atime === UNCHANGED ? accessedMs : atime,
    });
    return {};
  },
};

function checkMayGiveAway(
  { permissions }: Context,
  owner: string | undefined,
  group: string | undefined,
): void {
  const { user, isSuperuser } = permissions;
  if (isSuperuser) return;
  if (owner !== undefined && owner !== user) {
    throw AccessControlException(`User ${user} is not a super user (non-super user cannot change owner).`);
  }
  if (group !== undefined && !permissions.isMemberOf(group)) {
    throw AccessControlException(`User ${user} does not belong to ${group}`);
  }
}
