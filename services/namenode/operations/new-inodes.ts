import { FileNotFoundException } from '../../../shared/protocol/exceptions.ts';
import type { Edit } from '../edits/index.ts';
import type { ResolvedPath } from '../state/paths.ts';
import type { Context } from './operation.ts';

/** The sticky bit, and rwx three times. */
export const MODE_BITS = 0o1777;
const OWNER_WRITE_EXECUTE = 0o300;

type NewInode = Omit<Edit<'addDirectory'>, 'kind'>;

export function checkParentExists(path: ResolvedPath): void {
  if (!path.parent) throw FileNotFoundException(`Parent directory doesn't exist: ${path.parentPath}`);
}

/** Makes the folders that are missing above the path, and describes the inode that goes at its end. */
export function prepareInode(
  context: Context,
  path: ResolvedPath,
  mode: number,
  ancestorMode: number,
): NewInode {
  const { group } = (path.parent ?? path.deepest).access;
  const describe = (parentId: number, name: string, bits: number): NewInode => ({
    id: context.state.identity.current.lastInodeId + 1,
    parentId,
    name,
    access: { owner: context.call.caller.user, group, mode: bits & MODE_BITS },
    atMs: context.nowMs(),
  });

  let parentId = (path.parent ?? path.deepest).id;
  for (const name of path.missingNames.slice(0, -1)) {
    const ancestor = describe(parentId, name, (ancestorMode & 0o777) | OWNER_WRITE_EXECUTE);
    context.commit({ kind: 'addDirectory', ...ancestor });
    parentId = ancestor.id;
  }
  return describe(parentId, path.name, mode);
}
