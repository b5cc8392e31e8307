// What the calls of a file's writer have in common.
import { FileNotFoundException, IOException } from '../../../shared/protocol/exceptions.ts';
import { LeaseExpiredException } from '../../../shared/protocol/hdfs/exceptions.ts';
import type { DatanodeInfo, ExtendedBlock } from '../../../shared/protocol/hdfs/types.ts';
import type { DataNode } from '../datanodes/datanode.ts';
import { type Block, blockName } from '../state/block.ts';
import { File, type Inode } from '../state/inode.ts';
import { lookUp } from './lookup.ts';
import type { Context } from './operation.ts';

export type FileReference = Readonly<{ src: string; fileId: number; clientName: string }>;

/** By id, since an open file may be renamed. Clients that don't know the id send 0. */
export function referencedInode(context: Context, { src, fileId }: FileReference): Inode | undefined {
  return fileId === 0 ? lookUp(context, src).inode : context.state.namespace.find(fileId);
}

/** The file, if this client holds its lease. */
export function leasedFile(context: Context, reference: FileReference): File {
  const { src, fileId, clientName } = reference;
  const inode = referencedInode(context, reference);
  const which = `${src} (inode ${fileId})`;
  if (!inode) throw FileNotFoundException(`File does not exist: ${which}`);
  if (!(inode instanceof File)) throw LeaseExpiredException(`INode is not a regular file: ${which}`);
  if (!inode.writer) throw LeaseExpiredException(`File is not open for writing: ${which}`);
  if (inode.writer.clientName !== clientName) {
    throw LeaseExpiredException(
      `Client (=${clientName}) is not the lease owner (=${inode.writer.clientName}: ${which}`,
    );
  }
  if (inode.writer.recovery) throw LeaseExpiredException(`The lease is being recovered: ${which}`);
  return inode;
}

/** Two absent blocks are the same. */
export function isSameBlock(stored: Block | undefined, named: ExtendedBlock | undefined): boolean {
  return stored?.id === named?.blockId && stored?.generationStamp === named?.generationStamp;
}

export function nameOf(block: ExtendedBlock | undefined): string {
  return block ? `${block.poolId}:${blockName(block.blockId, block.generationStamp)}` : 'null';
}

/** Takes the writer's word for the final length of the last block. Saying it again changes nothing. */
export function commitLastBlock(context: Context, file: File, named: ExtendedBlock | undefined): void {
  const { lastBlock } = file;
  if (!named || lastBlock?.state !== 'underConstruction') return;
  if (!isSameBlock(lastBlock, named) || named.numBytes < 0) {
    throw IOException(
      `Cannot commit ${nameOf(named)} with ${named.numBytes} bytes: the last block of ${file.path} is ${lastBlock}`,
    );
  }
  context.commit({ kind: 'commitLastBlock', fileId: file.id, numBytes: named.numBytes });
}

/** A test that passes every node but the listed ones. */
export function allBut(excluded: readonly DatanodeInfo[]): (node: DataNode) => boolean {
  const uuids = new Set(excluded.map(({ id }) => id.datanodeUuid));
  return (node) => !uuids.has(node.id.datanodeUuid);
}
