import type { writingMethods } from '../../../shared/protocol/hdfs/client/writing.ts';
import type { ExtendedBlock } from '../../../shared/protocol/hdfs/types.ts';
import type { Block } from '../state/block.ts';
import { File } from '../state/inode.ts';
import { addBlock } from './add-block.ts';
import { createFile } from './create.ts';
import {
  commitLastBlock,
  type FileReference,
  isSameBlock,
  leasedFile,
  referencedInode,
} from './open-files.ts';
import { atMostOnce, type Context, type Operations } from './operation.ts';
import { statusOf } from './status.ts';

/**
 * A writer's call can overtake the DataNodes' reports of its block. Told to try again, Java would sleep for
 * 400 ms and Go would give up, so the call waits for the report, at most this long.
 */
const REPORT_WAIT_MS = 2000;

export const writingOperations: Operations<typeof writingMethods> = {
  create: (context, request) =>
    atMostOnce(context, () => ({ status: statusOf(createFile(context, request)) })),

  addBlock(context, request) {
    const inode = referencedInode(context, request);
    const earlier = inode instanceof File ? inode.blocks.at(-2) : undefined;
    return afterReport(context, earlier, () => context.rejoining.placing(() => addBlock(context, request)));
  },

  abandonBlock(context, request) {
    context.safeMode.refuse(`Cannot abandon a block of ${request.src}`);
    const { id, lastBlock } = leasedFile(context, request);
    // Otherwise this repeats a call that has done its work.
    if (lastBlock?.id === request.block.blockId && lastBlock.state === 'underConstruction') {
      context.commit({ kind: 'abandonLastBlock', fileId: id });
    }
    return {};
  },

  complete(context, request) {
    const unfinished = tryToClose(context, request);
    if (!unfinished) return { result: true };
    return afterReport(context, unfinished, () => ({ result: !tryToClose(context, request) }));
  },

  fsync(context, request) {
    context.safeMode.refuse(`Cannot fsync file ${request.src}`);
    const { id, lastBlock } = leasedFile(context, request);
    if (lastBlock?.state === 'underConstruction' && request.lastBlockLength > lastBlock.numBytes) {
      const { generationStamp } = lastBlock;
      context.commit({
        kind: 'updateLastBlock',
        fileId: id,
        generationStamp,
        numBytes: request.lastBlockLength,
      });
    }
    return {};
  },

  renewLease({ state, safeMode }, { clientName }) {
    safeMode.refuse(`Cannot renew lease for ${clientName}`);
    state.leases.renew(clientName);
    return {};
  },
};

function afterReport<T>(
  { pipelines }: Context,
  block: Block | undefined,
  attempt: () => T | Promise<T>,
): T | Promise<T> {
  return block?.state === 'committed' ? pipelines.whenEnded(block, REPORT_WAIT_MS).then(attempt) : attempt();
}

/** Returns a block that keeps the file open, if there is one. */
function tryToClose(context: Context, request: FileReference & { last?: ExtendedBlock }): Block | undefined {
  context.safeMode.refuse(`Cannot complete file ${request.src}`);
  const inode = referencedInode(context, request);
  const isRepeat = inode instanceof File && !inode.writer && isSameBlock(inode.lastBlock, request.last);
  if (isRepeat) return undefined;

  const file = leasedFile(context, request);
  commitLastBlock(context, file, request.last);
  const unfinished = file.blocks.findLast(({ state }) => state !== 'complete');
  if (!unfinished) context.commit({ kind: 'closeFile', fileId: file.id, atMs: context.nowMs() });
  return unfinished;
}
