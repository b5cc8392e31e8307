import { fullName } from '../../../shared/hdfs/xattr-codec.ts';
import {
  AccessControlException,
  HadoopIllegalArgumentException,
  IOException,
} from '../../../shared/protocol/exceptions.ts';
import { type XAttr, XAttrSetFlag, type xattrMethods } from '../../../shared/protocol/hdfs/client/xattrs.ts';
import { XAttrNotFoundException } from '../access/exceptions.ts';
import { STICKY_BIT } from '../access/mode.ts';
import { Directory, type Inode, type StoredXAttr } from '../state/inode.ts';
import { foundInode, lookUp, lookUpToRead } from './lookup.ts';
import { atMostOnce, type Context, type Operations } from './operation.ts';

/** The one attribute of its namespace that clients may use. Anyone may set it, and no one may remove it. */
const UNREADABLE_BY_SUPERUSER = 'security.hdfs.unreadable.by.superuser';

type Named = Pick<XAttr, 'namespace' | 'name'>;

export const xattrOperations: Operations<typeof xattrMethods> = {
  setXAttr: (context, { src, xAttr, flag = 0 }) =>
    atMostOnce(context, () => {
      context.safeMode.refuse(`Cannot set XAttr on ${src}`);
      checkXAttrsEnabled(context);
      const xattr = required(xAttr);
      checkSize(context, xattr);
      const inode = inodeToChange(context, src, xattr);
      const { xattrs = [] } = inode.access;
      const others = xattrs.filter((other) => !isSame(other, xattr));
      checkFlag(xattr, flag, others.length < xattrs.length);
      const { namespace, name, value } = xattr;
      const updated = [{ namespace, name, base64: value?.toString('base64') ?? '' }, ...others];
      checkCount(context, updated);
      if (inode instanceof Directory && isUnreadableMark(xattr)) {
        throw IOException(`Can only set '${UNREADABLE_BY_SUPERUSER}' on a file.`);
      }
      return store(context, inode, updated);
    }),

  removeXAttr: (context, { src, xAttr }) =>
    atMostOnce(context, () => {
      context.safeMode.refuse(`Cannot remove XAttr entry on ${src}`);
      checkXAttrsEnabled(context);
      const xattr = required(xAttr);
      const inode = inodeToChange(context, src, xattr);
      const { xattrs = [] } = inode.access;
      if (xattrs.length > 0 && isUnreadableMark(xattr)) {
        throw AccessControlException(`The xattr '${UNREADABLE_BY_SUPERUSER}' can not be deleted.`);
      }
      const others = xattrs.filter((other) => !isSame(other, xattr));
      if (others.length === xattrs.length)
        throw IOException('No matching attributes found for remove operation');
      return store(context, inode, others);
    }),

  getXAttrs(context, { src, xAttrs: wanted }) {
    checkXAttrsEnabled(context);
    for (const xattr of wanted) checkNamespace(context, xattr);
    const visible = readXAttrs(context, src);
    const pick = (xattr: Named): XAttr => {
      const found = visible.find((other) => isSame(other, xattr));
      if (!found) throw XAttrNotFoundException('At least one of the attributes provided was not found.');
      return found;
    };
    return { xAttrs: wanted.length === 0 ? visible : wanted.map(pick) };
  },

  listXAttrs(context, { src }) {
    checkXAttrsEnabled(context);
    return { xAttrs: readXAttrs(context, src) };
  },
};

/** For reading a file's content. */
export function checkReadable({ permissions, settings }: Context, inode: Inode): void {
  if (settings.permissionsEnabled && permissions.isSuperuser && inode.access.xattrs?.some(isUnreadableMark)) {
    throw AccessControlException(
      `Access is denied for ${permissions.user} since the superuser is not allowed to perform this operation.`,
    );
  }
  permissions.check(inode, 'READ');
}

function readXAttrs(context: Context, src: string): XAttr[] {
  const inode = foundInode(lookUpToRead(context, src));
  context.permissions.check(inode, 'READ');
  return (inode.access.xattrs ?? [])
    .filter((xattr) => isVisible(context, xattr))
    .map(({ namespace, name, base64 }) => ({
      namespace,
      name,
      value: base64 ? Buffer.from(base64, 'base64') : undefined,
    }));
}

function inodeToChange(context: Context, src: string, xattr: XAttr): Inode {
  checkNamespace(context, xattr);
  const path = lookUp(context, src);
  const inode = foundInode(path);
  if (context.settings.permissionsEnabled && xattr.namespace === 'USER') {
    if (inode instanceof Directory && inode.access.mode & STICKY_BIT) context.permissions.checkOwner(path);
    else context.permissions.check(inode, 'WRITE');
  }
  return inode;
}

function store(context: Context, { id, access }: Inode, xattrs: readonly StoredXAttr[]): object {
  context.commit({
    kind: 'setAccess',
    id,
    access: { ...access, xattrs: xattrs.length > 0 ? xattrs : undefined },
  });
  return {};
}

function isVisible({ permissions }: Context, xattr: Named): boolean {
  const { namespace } = xattr;
  return (
    namespace === 'USER' || (namespace === 'TRUSTED' && permissions.isSuperuser) || isUnreadableMark(xattr)
  );
}

function checkNamespace(context: Context, xattr: XAttr): void {
  if (!isVisible(context, xattr)) {
    throw AccessControlException(`User doesn't have permission for xattr: ${fullName(xattr)}`);
  }
  if (isUnreadableMark(xattr) && xattr.value) {
    throw AccessControlException(
      `Attempt to set a value for '${UNREADABLE_BY_SUPERUSER}'. Values are not allowed for this xattr.`,
    );
  }
}

function checkFlag({ name }: XAttr, flag: number, exists: boolean): void {
  const { create, replace } = XAttrSetFlag;
  if (!(flag & (create | replace))) throw HadoopIllegalArgumentException('A flag must be specified.');
  if (exists && !(flag & replace))
    throw IOException(`XAttr: ${name} already exists. The REPLACE flag must be specified.`);
  if (!exists && !(flag & create))
    throw IOException(`XAttr: ${name} does not exist. The CREATE flag must be specified.`);
}

function checkSize({ settings: { maxXAttrBytes } }: Context, { name, value }: XAttr): void {
  const sizeBytes = Buffer.byteLength(name) + (value?.length ?? 0);
  if (sizeBytes <= maxXAttrBytes) return;
  throw HadoopIllegalArgumentException(
    `The XAttr is too big. The maximum combined size of the name and value is ${maxXAttrBytes}, but the total size is ${sizeBytes}`,
  );
}

function checkCount({ settings: { maxXAttrsPerInode } }: Context, xattrs: readonly Named[]): void {
  if (xattrs.filter((xattr) => !isUnreadableMark(xattr)).length <= maxXAttrsPerInode) return;
  throw IOException(`Cannot add additional XAttr to inode, would exceed limit of ${maxXAttrsPerInode}`);
}

function checkXAttrsEnabled({ settings }: Context): void {
  if (settings.xattrsEnabled) return;
  throw IOException(
    'The XAttr operation has been rejected.  Support for XAttrs has been disabled by setting dfs.namenode.xattrs.enabled to false.',
  );
}

function required(xattr: XAttr | undefined): XAttr {
  if (!xattr) throw HadoopIllegalArgumentException('The request names no XAttr.');
  return xattr;
}

function isSame(a: Named, b: Named): boolean {
  return a.namespace === b.namespace && a.name === b.name;
}

function isUnreadableMark(xattr: Named): boolean {
  return fullName(xattr) === UNREADABLE_BY_SUPERUSER;
}
