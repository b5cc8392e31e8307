import { sleep } from '../../host/time.ts';
import { IOException } from '../../protocol/exceptions.ts';
import { ReplicaNotFoundException } from '../../protocol/hdfs/exceptions.ts';
import { ClientDatanodeProtocol } from '../../protocol/hdfs/transfer.ts';
import type { LocatedBlock, LocatedBlocks } from '../../protocol/hdfs/types.ts';
import { RpcClient } from '../../rpc/client.ts';
import { asError } from '../../util/errors.ts';
import type { Session } from '../session.ts';
import { blockName } from '../status.ts';

/** The blocks of a file that is being read, fetched from the NameNode a stretch at a time. */
export class BlockList {
  #known: LocatedBlock[];
  readonly #lastAtOpen: LocatedBlock | undefined;

  private constructor(
    private readonly session: Session,
    readonly src: string,
    first: LocatedBlocks,
    readonly length: number,
    /** Where the block starts that was still being written. The NameNode does not know its length. */
    private readonly growingFrom: number,
  ) {
    this.#known = blocksOf(first);
    // An empty last block may yet be given back.
    this.#lastAtOpen = this.#known.findLast(({ offset }) => offset < length);
  }

  static async open(session: Session, src: string): Promise<BlockList> {
    const located = await locateOnceReported(session, src);
    const growing = located.isLastBlockComplete ? undefined : located.lastBlock;
    const length = growing ? growing.offset + (await visibleLength(session, growing)) : located.fileLength;
    return new BlockList(session, src, located, length, growing?.offset ?? length);
  }

  async blockAt(position: number): Promise<LocatedBlock> {
    return this.#find(position) ?? this.refresh(position);
  }

  /** Where in the file the block ends. */
  endOf({ offset, block }: LocatedBlock): number {
    return offset === this.growingFrom ? this.length : offset + block.numBytes;
  }

  /** Like `blockAt`, with the replicas as they are now. */
  async refresh(position: number): Promise<LocatedBlock> {
    const { session, src } = this;
    const answer = await session.locate(
      src,
      Math.min(position, this.growingFrom),
      session.settings.prefetchBytes,
    );
    // Going on after the file was replaced would splice two files together.
    const isSameFile = await this.#stillHasLastBlock(answer);
    if (isSameFile) this.#known = blocksOf(answer);
    const located = isSameFile && this.#find(position);
    if (!located) throw IOException(`Blocklist for ${src} has changed!`);
    return located;
  }

  async #stillHasLastBlock({ lastBlock }: LocatedBlocks): Promise<boolean> {
    const { offset = 0, block } = this.#lastAtOpen ?? {};
    if (lastBlock?.block.blockId === block?.blockId) return true;
    // The file may only have grown.
    const { blocks } = await this.session.locate(this.src, offset, 1);
    return blocks[0]?.block.blockId === block?.blockId;
  }

  #find(position: number): LocatedBlock | undefined {
    return this.#known.find((located) => located.offset <= position && position < this.endOf(located));
  }
}

function blocksOf({ blocks, lastBlock }: LocatedBlocks): LocatedBlock[] {
  return lastBlock ? [...blocks, lastBlock] : blocks;
}

/** A NameNode that has just restarted has yet to hear where an open file's last block is. */
async function locateOnceReported(session: Session, src: string): Promise<LocatedBlocks> {
  const { prefetchBytes, blockReadRetries, readRetryWindowMs } = session.settings;
  for (let retries = 0; ; retries++) {
    const located = await session.locate(src, 0, prefetchBytes);
    const { isLastBlockComplete, lastBlock } = located;
    const isUnplaced =
      !isLastBlockComplete && lastBlock?.locations.length === 0 && lastBlock.block.numBytes > 0;
    if (!isUnplaced || retries === blockReadRetries) return located;
    await sleep(session.host.clock, readRetryWindowMs);
  }
}

/** How much of a block that is still being written its DataNodes have acknowledged. */
async function visibleLength(
  session: Session,
  { block, blockToken, locations }: LocatedBlock,
): Promise<number> {
  // A cluster without block tokens sends an empty one.
  const token = blockToken.identifier.length > 0 ? blockToken : undefined;
  const login = { user: session.login.user, token, timeoutMs: session.settings.socketTimeoutMs };
  let failure: Error | undefined;
  for (const { id } of locations) {
    const address = { host: id.ipAddr, port: id.ipcPort };
    const dataNode = new RpcClient(session.host, ClientDatanodeProtocol, { ...login, address });
    try {
      const { length } = await dataNode.call('getReplicaVisibleLength', { block });
      if (length >= 0) return length;
      failure = new Error("A replica that outlived a crash is waiting for the recovery of the file's lease");
    } catch (error) {
      if (!ReplicaNotFoundException.is(error)) failure = asError(error);
    } finally {
      dataNode.close();
    }
  }
  // Nothing has been flushed, and no node has a replica yet: the writer is still setting up its pipeline.
  if (!failure && block.numBytes === 0) return 0;
  const reason = failure?.message ?? 'No DataNode has a replica';
  throw IOException(`Cannot obtain block length for ${blockName(block)}: ${reason}`);
}
