import { HadoopIllegalArgumentException, IOException } from '../../../shared/protocol/exceptions.ts';
import {
  MaxDirectoryItemsExceededException,
  PathComponentTooLongException,
} from '../../../shared/protocol/hdfs/exceptions.ts';
import { Directory, type Inode } from '../state/inode.ts';
import type { ResolvedPath } from '../state/paths.ts';
import { DOT_SNAPSHOT } from '../state/snapshots/views.ts';
import type { Context } from './operation.ts';

/** Checks the entries that the path lacks. An inode that is `moving` within its folder needs no more room. */
export function checkNewEntries(context: Context, path: ResolvedPath, moving?: Inode): void {
  const { maxDirectoryItems } = context.settings;
  const { deepest, missingNames } = path;
  if (missingNames.length === 0) return;
  if (path.names[0] === '.reserved') throw reservedName('.reserved');
  for (const name of missingNames) checkName(context, name, deepest);
  if (
    deepest instanceof Directory &&
    deepest !== moving?.parent &&
    deepest.children.size >= maxDirectoryItems
  ) {
    throw MaxDirectoryItemsExceededException(
      `The directory item limit of ${deepest.path} is exceeded: limit=${maxDirectoryItems} items=${deepest.children.size}`,
    );
  }
}

export function checkName({ settings }: Context, name: string, parent: Inode): void {
  if (name === DOT_SNAPSHOT) throw reservedName(name);
  const { maxNameBytes } = settings;
  const nameBytes = Buffer.byteLength(name);
  if (maxNameBytes > 0 && nameBytes > maxNameBytes) {
    throw PathComponentTooLongException(
      `The maximum path component name limit of ${name} in directory ${parent.path} is exceeded: ` +
        `limit=${maxNameBytes} length=${nameBytes}`,
    );
  }
}

function reservedName(name: string): Error {
  return HadoopIllegalArgumentException(`"${name}" is a reserved name.`);
}

export function checkReplication({ settings }: Context, path: string, replication: number): void {
  const { minReplication, maxReplication } = settings;
  const requested = `Requested replication factor of ${replication}`;
  if (replication > maxReplication)
    throw IOException(`${requested} exceeds maximum of ${maxReplication} for ${path}`);
  if (replication < minReplication) {
    throw IOException(`${requested} is less than the required minimum of ${minReplication} for ${path}`);
  }
}

export function checkBlockSize({ settings }: Context, blockSizeBytes: number): void {
  if (blockSizeBytes >= settings.minBlockSizeBytes) return;
  throw IOException(
    'Specified block size is less than configured minimum value (dfs.namenode.fs-limits.min-block-size): ' +
      `${blockSizeBytes} < ${settings.minBlockSizeBytes}`,
  );
}
