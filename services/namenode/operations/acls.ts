import { FileNotFoundException } from '../../../shared/protocol/exceptions.ts';
import type { aclMethods } from '../../../shared/protocol/hdfs/client/acls.ts';
import { asError } from '../../../shared/util/errors.ts';
import { type Acl, fullAcl, inScope, withAcl } from '../access/acl.ts';
import {
  mergeEntries,
  removeDefaultEntries,
  removeEntries,
  removeExtendedEntries,
  replaceEntries,
} from '../access/acl-changes.ts';
import { AclException } from '../access/exceptions.ts';
import { STICKY_BIT } from '../access/mode.ts';
import { File } from '../state/inode.ts';
import { isDotSnapshot } from '../state/snapshots/views.ts';
import { foundInode, lookUp, lookUpToRead } from './lookup.ts';
import type { Context, Operations } from './operation.ts';

export const aclOperations: Operations<typeof aclMethods> = {
  modifyAclEntries: (context, { src, aclSpec }) =>
    changeAcl(context, src, 'modify ACL entries', (acl) => mergeEntries(acl, aclSpec)),
  removeAclEntries: (context, { src, aclSpec }) =>
    changeAcl(context, src, 'remove ACL entries', (acl) => removeEntries(acl, aclSpec)),
  removeDefaultAcl: (context, { src }) =>
    changeAcl(context, src, 'remove default ACL entries', removeDefaultEntries),
  removeAcl: (context, { src }) => changeAcl(context, src, 'remove ACL', removeExtendedEntries),
  setAcl: (context, { src, aclSpec }) =>
    changeAcl(context, src, 'set ACL', (acl) => replaceEntries(acl, aclSpec)),

  getAclStatus(context, { src }) {
    checkAclsEnabled(context);
    const inode = foundInode(lookUpToRead(context, src));
    const { owner, group, mode, acl } = inode.access;
    if (isDotSnapshot(inode)) return { result: { owner, group, sticky: false } };
    return {
      result: { owner, group, sticky: (mode & STICKY_BIT) !== 0, entries: acl, permission: { perm: mode } },
    };
  },

  checkAccess(context, { src, mode }) {
    const path = lookUpToRead(context, src);
    if (!path.inode) throw FileNotFoundException(`Path not found: ${path}`);
    context.permissions.check(path.inode, mode);
    return {};
  },
};

function changeAcl(context: Context, src: string, what: string, change: (acl: Acl) => Acl): object {
  context.safeMode.refuse(`Cannot ${what} on ${src}`);
  checkAclsEnabled(context);
  const inode = context.permissions.checkOwner(lookUp(context, src));
  let acl: Acl;
  try {
    acl = change(fullAcl(inode.access));
    if (inode instanceof File && inScope(acl, 'DEFAULT').length > 0) {
      throw AclException(`Invalid ACL: only directories may have a default ACL. Path: ${inode.path}`);
    }
  } catch (error) {
    throw AclException.is(error) ? AclException(`${asError(error).message} Path: ${src}`) : error;
  }
  context.commit({ kind: 'setAccess', id: inode.id, access: withAcl(inode.access, acl) });
  return {};
}

function checkAclsEnabled({ settings }: Context): void {
  if (settings.aclsEnabled) return;
  throw AclException(
    'The ACL operation has been rejected.  Support for ACLs has been disabled by setting dfs.namenode.acls.enabled to false.',
  );
}
