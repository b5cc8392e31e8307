import { sleep } from '../../host/time.ts';
import { exceptionClass } from '../../protocol/exceptions.ts';
import type { DatanodeInfo, LocatedBlock } from '../../protocol/hdfs/types.ts';
import type { Session } from '../session.ts';
import { blockName, nodeName } from '../status.ts';
import { ChecksumException } from '../transfer/checksums.ts';
import type { BlockList } from './block-list.ts';

export const BlockMissingException = exceptionClass('org.apache.hadoop.hdfs.BlockMissingException');

/** Chooses replica after replica for one read of one block, until there is no more hope. */
export class Failover {
  /** By node, since the locations were last fetched. */
  readonly #failures = new Map<string, Error>();
  #refreshes = 0;

  constructor(
    private readonly session: Session,
    private readonly blocks: BlockList,
    public located: LocatedBlock,
    /** Nodes that have failed this reader before. They are tried last. */
    private readonly suspects: Set<string>,
  ) {}

  async nextNode(): Promise<DatanodeInfo> {
    for (;;) {
      const untried = this.located.locations.filter((node) => !this.#failures.has(nodeName(node)));
      const node = untried.find((candidate) => !this.suspects.has(nodeName(candidate))) ?? untried[0];
      if (node) return node;
      await this.#refresh();
    }
  }

  async failed(node: DatanodeInfo, error: Error): Promise<void> {
    const { host, nameNode } = this.session;
    this.#failures.set(nodeName(node), error);
    this.suspects.add(nodeName(node));
    const fields = { block: blockName(this.located.block), node: nodeName(node) };
    host.log.warn({ ...fields, reason: error.message }, 'A DataNode failed during a read');
    if (!ChecksumException.is(error)) return;
    const replica = {
      ...this.located,
      locations: [node],
      isCached: [false],
      storageTypes: [],
      storageIds: [],
    };
    await nameNode
      .call('reportBadBlocks', { blocks: [replica] })
      .catch((err) => host.log.warn({ ...fields, err }, 'Could not report a corrupt replica'));
  }

  async #refresh(): Promise<void> {
    const { host, settings } = this.session;
    const block = `${blockName(this.located.block)} file=${this.blocks.src}`;
    const errors = [...this.#failures.values()];
    const [first] = errors;
    // Waiting mends no corrupt replica, but a good one may have been made since the file was opened.
    if (this.#refreshes > 0 && first && errors.every(ChecksumException.is)) {
      throw ChecksumException(`${first.message} of ${block}`);
    }
    if (this.#refreshes > settings.blockReadRetries) {
      const reasons = [...this.#failures].map(([node, { message }]) => `${node}: ${message}`).join('; ');
      throw BlockMissingException(
        `Could not obtain block: ${block} ${reasons || 'No live nodes contain current block'}`,
      );
    }
    // The first refresh is at once: the locations or the token may only have been old.
    if (this.#refreshes > 0) {
      const windows = this.#refreshes - 1 + this.#refreshes * host.random.fraction();
      await sleep(host.clock, windows * settings.readRetryWindowMs);
    }
    this.#refreshes++;
    this.located = await this.blocks.refresh(this.located.offset);
    this.#failures.clear();
  }
}
