import { FileNotFoundException } from '../../../shared/protocol/exceptions.ts';
import { type CreateModes, type InodeKind, inheritedAccess } from '../access/acl.ts';
import type { Edit } from '../edits/index.ts';
import type { ResolvedPath } from '../state/paths.ts';
import type { Context } from './operation.ts';
import { checkNameQuota } from './quota-checks.ts';

const OWNER_WRITE_EXECUTE = 0o300;

type NewInode = Omit<Edit<'addDirectory'>, 'kind'>;
type Parent = Pick<NewInode, 'id' | 'access'>;
type ModeRequest = Readonly<{ masked: { perm: number }; unmasked?: { perm: number } }>;

export function checkParentExists(path: ResolvedPath): void {
  if (!path.parent) throw FileNotFoundException(`Parent directory doesn't exist: ${path.parentPath}`);
}

/**
 * Makes the folders that are missing above the path, and describes the inode that goes at its end. As in
 * Hadoop, the folders that fit a name quota stay when the next one doesn't.
 */
export function prepareInode(
  context: Context,
  path: ResolvedPath,
  kind: InodeKind,
  request: ModeRequest,
): NewInode {
  const describe = (parent: Parent, name: string, ofKind: InodeKind, modes: CreateModes): NewInode => ({
    id: context.state.identity.current.lastInodeId + 1,
    parentId: parent.id,
    name,
    access: inheritedAccess(parent.access, context.call.caller.user, modes, ofKind),
    atMs: context.nowMs(),
  });

  const unmasked = context.settings.defaultAclOverridesUmask ? request.unmasked?.perm : undefined;
  const modes = { masked: request.masked.perm, unmasked };
  const model = kind === 'file' ? { masked: path.deepest.access.mode } : modes;
  const ancestorModes = { ...model, masked: (model.masked & 0o777) | OWNER_WRITE_EXECUTE };

  const { inodes } = context.state.namespace;
  let parent: Parent = path.parent ?? path.deepest;
  for (const name of path.missingNames.slice(0, -1)) {
    checkNameQuota(context, inodes.get(parent.id));
    const ancestor = describe(parent, name, 'directory', ancestorModes);
    context.commit({ kind: 'addDirectory', ...ancestor });
    parent = ancestor;
  }
  if (!path.inode) checkNameQuota(context, inodes.get(parent.id));
  return describe(parent, path.name, kind, modes);
}
