import {
  HadoopIllegalArgumentException,
  IllegalArgumentException,
  IOException,
} from '../../../shared/protocol/exceptions.ts';
import type { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { SnapshotException } from '../../../shared/protocol/hdfs/exceptions.ts';
import type { Request } from '../../../shared/protocol/protocol.ts';
import type { File } from '../state/inode.ts';
import { accessibleFile, existingFile, lookUp } from './lookup.ts';
import type { Context } from './operation.ts';
import { checkReplicationQuota } from './quota-checks.ts';

export function concat(context: Context, request: Request<ClientProtocol, 'concat'>): void {
  context.safeMode.refuse(`Cannot concat ${request.target}`);
  checkPaths(request);
  const target = accessibleFile(context, request.target, 'WRITE');
  if (target.writer) {
    throw HadoopIllegalArgumentException(`concat: target file ${request.target} is under construction`);
  }
  const sources = request.sources.map((src) => sourceFile(context, src, target));
  if (new Set(sources).size < sources.length) {
    throw HadoopIllegalArgumentException('concat: at least two of the source files are the same');
  }
  checkReplicationQuota(context, sources, target, target.replication);

  const atMs = context.nowMs();
  for (const { id } of sources) {
    context.commit({ kind: 'moveBlocks', sourceId: id, targetId: target.id });
    context.commit({ kind: 'remove', id, atMs });
  }
  context.commit({ kind: 'setTimes', id: target.id, modifiedMs: atMs, accessedMs: target.accessedMs });
}

function checkPaths({ target, sources }: Request<ClientProtocol, 'concat'>): void {
  if (target === '') throw IllegalArgumentException('Target file name is empty');
  if (sources.length === 0) throw IllegalArgumentException('No sources given');
  const reserved = [target, ...sources].find((path) => /^\/\.reserved\/(raw|\.inodes)/.test(path));
  if (reserved) throw IOException(`Concat operation doesn't support .reserved relative path : ${reserved}`);
}

function sourceFile(context: Context, src: string, target: File): File {
  const path = lookUp(context, src);
  context.permissions.check(path.inode, 'READ');
  context.permissions.checkRemoval(path);
  const source = existingFile(context, src);
  if (source.parent !== target.parent) {
    throw HadoopIllegalArgumentException(
      `Source file ${src} is not in the same directory with the target ${target.path}`,
    );
  }
  if (context.state.snapshots.holdsInode(source)) {
    throw SnapshotException(`Concat: the source file ${src} is in snapshot`);
  }
  if (source === target) {
    throw HadoopIllegalArgumentException(
      `concat: the src file ${src} is the same with the target file ${target.path}`,
    );
  }
  if (source.writer || source.blocks.length === 0) {
    throw HadoopIllegalArgumentException(
      `concat: source file ${src} is invalid or empty or underConstruction`,
    );
  }
  if (source.blockSizeBytes > target.blockSizeBytes) {
    throw HadoopIllegalArgumentException(
      `concat: source file ${src} has preferred block size ${source.blockSizeBytes} which is greater than ` +
        `the target file's preferred block size ${target.blockSizeBytes}`,
    );
  }
  return source;
}
