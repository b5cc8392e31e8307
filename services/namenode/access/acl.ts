// An ACL is split between an inode's mode and its `acl`. The mode holds the entries of the owner and of others,
// and in its group bits the mask if there is one. So chmod changes the mask, as POSIX asks.
import type { AclEntry } from '../../../shared/protocol/hdfs/client/acls.ts';
import type { Access } from '../state/inode.ts';
import { actionOf, bitsOf, MODE_BITS, STICKY_BIT } from './mode.ts';

/** Sorted: access entries before default ones, then owner, users, group, groups, mask and others. */
export type Acl = readonly AclEntry[];
export type Scope = AclEntry['scope'];

/** The modes that a client asks for, after and before its umask. */
export type CreateModes = Readonly<{ masked: number; unmasked?: number }>;
export type InodeKind = 'file' | 'directory';

/** Owner, group and others, which a mode alone can hold. */
const MINIMAL_ENTRIES = 3;

export function inScope(acl: Acl, scope: Scope): Acl {
  return acl.filter((entry) => entry.scope === scope);
}

export function fullAcl({ mode, acl = [] }: Access): Acl {
  const entry = (type: AclEntry['type'], bits: number): AclEntry => ({
    scope: 'ACCESS',
    type,
    permissions: actionOf(bits),
  });
  const extended = inScope(acl, 'ACCESS');
  return [
    entry('USER', mode >> 6),
    ...extended,
    entry(extended.length > 0 ? 'MASK' : 'GROUP', mode >> 3),
    entry('OTHER', mode),
    ...inScope(acl, 'DEFAULT'),
  ];
}

/** The inverse of `fullAcl`. */
export function withAcl(access: Access, full: Acl): Access {
  const entries = inScope(full, 'ACCESS');
  const modeEntries = [...entries.slice(0, 1), ...entries.slice(-2)];
  const bits = modeEntries.reduce((mode, { permissions }) => (mode << 3) | bitsOf(permissions), 0);
  const extended = entries.length > MINIMAL_ENTRIES ? entries.slice(1, -2) : [];
  const acl = [...extended, ...inScope(full, 'DEFAULT')];
  return { ...access, mode: (access.mode & STICKY_BIT) | bits, acl: acl.length > 0 ? acl : undefined };
}

/** For a new inode. Where its parent has a default ACL, that takes the place of the umask. */
export function inheritedAccess(
  parent: Access,
  owner: string,
  { masked, unmasked = masked }: CreateModes,
  kind: InodeKind,
): Access {
  const { group } = parent;
  const defaults = parent.acl && inScope(parent.acl, 'DEFAULT');
  if (!defaults?.length) return { owner, group, mode: masked & MODE_BITS };

  const entries = defaults.map((entry): AclEntry => ({ ...entry, scope: 'ACCESS' }));
  const access = withAcl(
    { owner, group, mode: unmasked },
    kind === 'file' ? entries : [...entries, ...defaults],
  );
  return { ...access, mode: access.mode & unmasked };
}
