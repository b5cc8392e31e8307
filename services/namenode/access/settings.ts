import { setting } from '../../../shared/config/configuration.ts';
import { groupMapping } from '../../../shared/config/groups.ts';
import { flag, integer, within } from '../../../shared/config/values.ts';

export const accessSettings = {
  groupMapping,
  permissionsEnabled: setting('dfs.permissions.enabled', flag, 'true'),
  aclsEnabled: setting('dfs.namenode.acls.enabled', flag, 'true'),
  defaultAclOverridesUmask: setting('dfs.namenode.posix.acl.inheritance.enabled', flag, 'true'),
  xattrsEnabled: setting('dfs.namenode.xattrs.enabled', flag, 'true'),
  maxXAttrsPerInode: setting('dfs.namenode.fs-limits.max-xattrs-per-inode', within(integer, 0), '32'),
  maxXAttrBytes: setting('dfs.namenode.fs-limits.max-xattr-size', within(integer, 1, 32_768), '16384'),
};
