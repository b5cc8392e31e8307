import { invariant } from '../../../shared/util/errors.ts';
import type { Writer } from '../state/inode.ts';
import type { Appliers } from './applier.ts';

export type ReopeningEdits = {
  /** Gives the file, closed or open, to this writer. */
  reopenFile: { fileId: number; writer: Writer; reopensLastBlock: boolean };
  notePipeline: { fileId: number; blockId: number; nodeUuids: readonly string[] };
  issueBlockId: { blockId: number };
  dropBlocks: { fileId: number; keptCount: number };
  /** Leaves the source empty. */
  moveBlocks: { sourceId: number; targetId: number };
};

export const reopeningAppliers: Appliers<ReopeningEdits> = {
  reopenFile({ namespace, leases, blocks }, { fileId, writer, reopensLastBlock }) {
    const file = namespace.modifyFile(fileId);
    leases.release(file);
    leases.grant(file, writer);
    if (!reopensLastBlock || !file.lastBlock) return;
    file.lastBlock.state = 'underConstruction';
    blocks.changed(file.lastBlock);
  },

  notePipeline({ namespace }, { fileId, blockId, nodeUuids }) {
    const file = namespace.modifyOpenFile(fileId);
    invariant(file.writer, `file ${fileId} is open`);
    file.writer = { ...file.writer, pipeline: { blockId, nodeUuids } };
  },

  issueBlockId({ identity }, { blockId }) {
    identity.update({ lastBlockId: blockId });
  },

  dropBlocks({ namespace, blocks }, { fileId, keptCount }) {
    const file = namespace.modifyFile(fileId);
    const dropped = file.blocks.slice(keptCount);
    file.blocks = file.blocks.slice(0, keptCount);
    for (const block of dropped) blocks.remove(block);
  },

  moveBlocks({ namespace, blocks }, { sourceId, targetId }) {
    const source = namespace.modifyFile(sourceId);
    const target = namespace.modifyFile(targetId);
    const moved = source.blocks;
    source.blocks = [];
    target.blocks = target.blocks.concat(moved);
    for (const block of moved) {
      block.file = target;
      blocks.changed(block);
    }
  },
};
