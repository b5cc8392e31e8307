import { HadoopIllegalArgumentException, IOException } from '../../../shared/protocol/exceptions.ts';
import {
  MaxDirectoryItemsExceededException,
  PathComponentTooLongException,
} from '../../../shared/protocol/hdfs/exceptions.ts';
import { Directory, type Inode } from '../state/inode.ts';
import type { ResolvedPath } from '../state/paths.ts';
import type { Context } from './operation.ts';

/** Checks the entries that the path lacks. An inode that is `moving` within its folder needs no more room. */
export function checkNewEntries({ settings }: Context, path: ResolvedPath, moving?: Inode): void {
  const { maxNameBytes, maxDirectoryItems } = settings;
  const { deepest, missingNames } = path;
  if (missingNames.length === 0) return;
  for (const name of missingNames) {
    if (name === '.snapshot' || (name === '.reserved' && path.names[0] === name)) {
      throw HadoopIllegalArgumentException(`"${name}" is a reserved name.`);
    }
    const nameBytes = Buffer.byteLength(name);
    if (maxNameBytes > 0 && nameBytes > maxNameBytes) {
      throw PathComponentTooLongException(
        `The maximum path component name limit of ${name} in directory ${deepest.path} is exceeded: ` +
          `limit=${maxNameBytes} length=${nameBytes}`,
      );
    }
  }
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
