import { LAZY_PERSIST } from '../../../shared/hdfs/storage-policy.ts';
import {
  HadoopIllegalArgumentException,
  UnsupportedOperationException,
} from '../../../shared/protocol/exceptions.ts';
import type { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { AlreadyBeingCreatedException } from '../../../shared/protocol/hdfs/exceptions.ts';
import type { Request } from '../../../shared/protocol/protocol.ts';
import type { Block } from '../state/block.ts';
import type { File } from '../state/inode.ts';
import { policyIdOf } from '../state/storage-policies.ts';
import { checkClosed, failedTo } from './leases.ts';
import { accessibleFile } from './lookup.ts';
import type { Context } from './operation.ts';
import { checkSpaceQuota } from './quota-checks.ts';

/** False while DataNodes are cutting the last block. A repeat of the call changes nothing. */
export function truncate(
  context: Context,
  { src, newLength, clientName }: Request<ClientProtocol, 'truncate'>,
): boolean {
  if (newLength < 0)
    throw HadoopIllegalArgumentException(`Cannot truncate to a negative file size: ${newLength}.`);
  context.safeMode.refuse(`Cannot truncate for ${src}`);
  const file = accessibleFile(context, src, 'WRITE');
  if (policyIdOf(file) === LAZY_PERSIST.id) {
    throw UnsupportedOperationException(`Cannot truncate lazy persist file ${file.path}`);
  }
  const pendingLength = lengthBeingTruncatedTo(file);
  if (pendingLength === newLength) return false;
  if (pendingLength !== undefined) {
    const failure = failedTo(context, 'TRUNCATE_FILE', file, clientName);
    throw AlreadyBeingCreatedException(`${failure} ${file.path} is being truncated.`);
  }
  checkClosed(context, 'TRUNCATE_FILE', file, clientName);
  if (newLength === file.lengthBytes) return true;
  if (newLength > file.lengthBytes) {
    throw HadoopIllegalArgumentException(
      `Cannot truncate to a larger file size. Current size: ${file.lengthBytes}, truncate size: ${newLength}.`,
    );
  }

  const { keptCount, excessBytes } = blocksCovering(file, newLength);
  const lastKept = excessBytes > 0 ? file.blocks[keptCount - 1] : undefined;
  if (lastKept)
    checkSpaceQuota(context, file, file.blockSizeBytes - freedBytes(context, file, keptCount - 1));
  context.commit({ kind: 'dropBlocks', fileId: file.id, keptCount });
  context.commit({ kind: 'setTimes', id: file.id, modifiedMs: context.nowMs(), accessedMs: file.accessedMs });
  if (lastKept) startCutting(context, lastKept, lastKept.numBytes - excessBytes, clientName);
  return !lastKept;
}

function lengthBeingTruncatedTo({ writer, lastBlock, lengthBytes }: File): number | undefined {
  const recovery = writer?.recovery;
  if (!lastBlock || !recovery || recovery.kind === 'close') return undefined;
  return recovery.kind === 'truncate' ? lengthBytes : lengthBytes - lastBlock.numBytes + recovery.numBytes;
}

/** How many blocks the file's first bytes lie in, and by how much the last of them reaches beyond. */
function blocksCovering({ blocks }: File, lengthBytes: number): { keptCount: number; excessBytes: number } {
  let keptCount = 0;
  let end = 0;
  for (const { numBytes } of blocks) {
    if (end >= lengthBytes) break;
    end += numBytes;
    keptCount++;
  }
  return { keptCount, excessBytes: end - lengthBytes };
}

/** Of the blocks from this one on. The first of them is charged anew, as one that is being written. */
function freedBytes({ state }: Context, { blocks }: File, fromIndex: number): number {
  const freed = blocks.slice(fromIndex).filter((block) => !state.snapshots.holdsBlock(block));
  return freed.reduce((sum, { numBytes }) => sum + numBytes, 0);
}

function startCutting(context: Context, block: Block, numBytes: number, clientName: string): void {
  const { file, generationStamp } = block;
  const holder = { clientName, clientIp: context.call.caller.ip };
  if (context.state.snapshots.holdsBlock(block)) {
    const writer = { ...holder, recovery: { kind: 'truncateCopy', numBytes } } as const;
    context.commit({ kind: 'reopenFile', fileId: file.id, writer, reopensLastBlock: false });
  } else {
    const writer = { ...holder, recovery: { kind: 'truncate' } } as const;
    context.commit({ kind: 'reopenFile', fileId: file.id, writer, reopensLastBlock: true });
    context.commit({ kind: 'updateLastBlock', fileId: file.id, generationStamp, numBytes });
  }
  context.leaseRecovery.pursue(file);
}
