import type { AccessMode, BlockTokens } from '../../../shared/hdfs/block-token.ts';
import type { Random } from '../../../shared/host/host.ts';
import { shuffled } from '../../../shared/host/random.ts';
import type { LocatedBlock, LocatedBlocks } from '../../../shared/protocol/hdfs/types.ts';
import type { Encodable } from '../../../shared/protocol/schema.ts';
import type { Token } from '../../../shared/protocol/security.ts';
import type { DataNode, Storage } from '../datanodes/datanode.ts';
import type { Topology } from '../datanodes/topology.ts';
import type { NameNodeSettings } from '../settings.ts';
import type { Block } from '../state/block.ts';
import type { IdentityTable } from '../state/identity.ts';
import type { File } from '../state/inode.ts';
import { PastFile } from '../state/snapshots/views.ts';
import type { Pipelines } from './pipelines.ts';
import type { Replicas } from './replicas.ts';

/** Without a `user`, locations come with no leave to read them. */
export type Reader = Readonly<{ ip: string; user?: string; mayMove?: boolean }>;

type Located = Encodable<typeof LocatedBlock>;

type Parts = Readonly<{
  random: Random;
  settings: NameNodeSettings;
  tokens: BlockTokens;
  identity: IdentityTable;
  topology: Topology;
  replicas: Replicas;
  pipelines: Pipelines;
}>;

const NO_TOKEN: Token = { identifier: Buffer.alloc(0), password: Buffer.alloc(0), kind: '', service: '' };
/** A pipeline's recovery also sends a replica from one node to another. */
const WRITER_MODES: readonly AccessMode[] = ['READ', 'WRITE', 'COPY'];
const MOVER_MODES: readonly AccessMode[] = ['READ', 'COPY', 'REPLACE'];

/** Tells where blocks are, or are to go, with the token that DataNodes will ask for. */
export class Locator {
  constructor(private readonly parts: Parts) {}

  forWriting(block: Block, pipeline: readonly Storage[], user: string, offset = 0): Located {
    return this.#describe(
      block,
      offset,
      pipeline,
      false,
      this.parts.tokens.issue(user, block.id, WRITER_MODES),
    );
  }

  /** The blocks that overlap the range, and the last block in any case. */
  forReading(
    file: File,
    reader: Reader,
    start = 0,
    lengthBytes = Number.POSITIVE_INFINITY,
  ): Encodable<typeof LocatedBlocks> {
    const blocks: Located[] = [];
    let lastBlock: Located | undefined;
    let offset = 0;
    // A snapshot's last block may have grown since, or be growing now. One that is being cut is
    // still too long on its DataNodes. In neither case may a reader ask them for the length.
    const isFixed = file instanceof PastFile || file.writer?.recovery?.kind === 'truncate';
    const fixedLength = isFixed ? file.lengthBytes : undefined;
    for (const block of file.blocks) {
      const end = Math.min(offset + block.numBytes, fixedLength ?? Number.POSITIVE_INFINITY);
      // A block that is being written may seem empty. It is listed after another, or as a file's only one.
      const isWanted = blocks.length > 0 ? offset < start + lengthBytes : end > start || end === 0;
      const isLast = block === file.lastBlock;
      if (isWanted || isLast) lastBlock = this.#locate(block, offset, reader);
      if (isLast && lastBlock)
        lastBlock = { ...lastBlock, block: { ...lastBlock.block, numBytes: end - offset } };
      if (isWanted && lastBlock) blocks.push(lastBlock);
      offset = end;
    }
    const isLastBlockComplete = fixedLength !== undefined || file.lastBlock?.state === 'complete';
    return {
      fileLength: isLastBlockComplete ? offset : (lastBlock?.offset ?? 0),
      blocks,
      underConstruction: file.writer !== undefined,
      lastBlock,
      isLastBlockComplete,
    };
  }

  #locate(block: Block, offset: number, reader: Reader): Located {
    const { replicas, pipelines, tokens } = this.parts;
    const sound = block.state === 'complete' ? replicas.live(block) : pipelines.members(block);
    const storages = this.#nearestFirst(sound.length > 0 ? sound : replicas.corrupt(block), reader.ip);
    const modes = reader.mayMove ? MOVER_MODES : (['READ'] as const);
    const token = reader.user === undefined ? NO_TOKEN : tokens.issue(reader.user, block.id, modes);
    return this.#describe(block, offset, storages, sound.length === 0 && storages.length > 0, token);
  }

  /** Equally near replicas come in random order, which spreads the readers of a popular block. */
  #nearestFirst(storages: readonly Storage[], ip: string): Storage[] {
    const rack = this.parts.topology.atIp(ip)[0]?.rack;
    const distanceTo = (node: DataNode): number => {
      if (node.adminState === 'DECOMMISSIONED') return 5;
      if (!node.mailbox) return 4;
      if (node.isStale && this.parts.settings.avoidsStaleForReads) return 3;
      if (node.id.ipAddr === ip) return 0;
      return node.rack === rack ? 1 : 2;
    };
    return shuffled(this.parts.random, storages).sort((a, b) => distanceTo(a.node) - distanceTo(b.node));
  }

  #describe(
    block: Block,
    offset: number,
    storages: readonly Storage[],
    corrupt: boolean,
    blockToken: Token,
  ): Located {
    const { id: blockId, generationStamp, numBytes } = block;
    return {
      block: { poolId: this.parts.identity.current.poolId, blockId, generationStamp, numBytes },
      offset,
      locations: storages.map(({ node }) => node.info),
      corrupt,
      blockToken,
      isCached: storages.map(() => false),
      storageTypes: storages.map(({ type }) => type),
      storageIds: storages.map(({ id }) => id),
    };
  }
}
