import { invariant } from '../../../shared/util/errors.ts';
import { Block } from '../state/block.ts';
import type { State } from '../state/state.ts';
import type { Appliers } from './applier.ts';

export type WritingEdits = {
  addBlock: { fileId: number; blockId: number; generationStamp: number };
  abandonLastBlock: { fileId: number };
  issueGenerationStamp: { generationStamp: number };
  updateLastBlock: { fileId: number; generationStamp: number; numBytes: number };
  commitLastBlock: { fileId: number; numBytes: number };
  closeFile: { fileId: number; atMs: number };
};

export const writingAppliers: Appliers<WritingEdits> = {
  addBlock({ namespace, blocks, identity }, { fileId, blockId, generationStamp }) {
    const file = namespace.modifyOpenFile(fileId);
    const block = new Block({ id: blockId, generationStamp, numBytes: 0 }, file, 'underConstruction');
    file.blocks = file.blocks.concat([block]);
    blocks.add(block);
    // The copy that a truncation makes was given its id and stamp earlier.
    if (blockId > identity.current.lastBlockId) {
      identity.update({ lastBlockId: blockId, lastGenerationStamp: generationStamp });
    }
  },

  abandonLastBlock(state, { fileId }) {
    const block = modifyLastBlock(state, fileId);
    block.file.blocks = block.file.blocks.slice(0, -1);
    state.blocks.remove(block);
  },

  issueGenerationStamp({ identity }, { generationStamp }) {
    identity.update({ lastGenerationStamp: generationStamp });
  },

  updateLastBlock(state, { fileId, generationStamp, numBytes }) {
    const block = modifyLastBlock(state, fileId);
    block.generationStamp = generationStamp;
    block.numBytes = numBytes;
    state.blocks.changed(block);
  },

  commitLastBlock(state, { fileId, numBytes }) {
    const block = modifyLastBlock(state, fileId);
    block.numBytes = numBytes;
    block.state = 'committed';
    state.blocks.changed(block);
  },

  closeFile({ namespace, leases, blocks }, { fileId, atMs }) {
    const file = namespace.modifyFile(fileId);
    file.modifiedMs = atMs;
    leases.release(file);
    // Reports have done this already, except on replay and for a file whose writer has gone.
    for (const block of file.blocks.filter(({ state }) => state !== 'complete')) {
      block.state = 'complete';
      blocks.changed(block);
    }
  },
};

function modifyLastBlock({ namespace }: State, fileId: number): Block {
  const { lastBlock } = namespace.modifyOpenFile(fileId);
  invariant(lastBlock, `file ${fileId} has a block`);
  return lastBlock;
}
