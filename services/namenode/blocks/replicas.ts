import type { Clock } from '../../../shared/host/host.ts';
import type { ReplicaReport } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import { forEachInSlices } from '../../../shared/util/slices.ts';
import type { DataNode, Storage } from '../datanodes/datanode.ts';
import type { Block } from '../state/block.ts';
import type { BlockMap } from '../state/block-map.ts';

/**
 * - `good`: finalized, with the stamp and length that its writer committed.
 * - `unfinished`: may yet become good.
 * - `stale`: left behind by a pipeline that went on without it.
 * - `corrupt`: failed its checksums.
 */
export type Verdict = 'good' | 'unfinished' | 'stale' | 'corrupt';

/** A replica that is not good. These are few, so each can keep its report, to be judged again. */
export type OtherReplica = Readonly<{ storage: Storage; report: ReplicaReport; verdict: Verdict }>;

/** Told after each change to a block's replicas, with the number of good ones that it had before. */
type Listener = (block: Block, goodBefore: number) => void;

/** Which node has which replica, and what it is worth. The good ones are kept in `Block.replicas`. */
export class Replicas {
  readonly #others = new Map<Block, readonly OtherReplica[]>();

  constructor(
    private readonly clock: Clock,
    private readonly blocks: BlockMap,
    private readonly onChange: Listener,
  ) {}

  /** A dead node's replicas are forgotten in slices, and must not count meanwhile. */
  live(block: Block): Storage[] {
    return block.replicas.filter(({ node }) => node.status !== 'dead');
  }

  others(block: Block): readonly OtherReplica[] {
    return this.#others.get(block)?.filter(({ storage }) => storage.node.status !== 'dead') ?? [];
  }

  corrupt(block: Block): Storage[] {
    return this.others(block).flatMap(({ storage, verdict }) => (verdict === 'corrupt' ? [storage] : []));
  }

  record(block: Block, storage: Storage, report: ReplicaReport, isReportedCorrupt = false): void {
    const known = this.#others.get(block)?.find((other) => other.storage === storage);
    // Only a reader may have seen the damage, so the node goes on reporting the replica as sound.
    const wasCorrupt =
      known?.verdict === 'corrupt' && known.report.generationStamp === report.generationStamp;
    const isCorrupt = wasCorrupt || isReportedCorrupt;
    this.#change(block, () =>
      this.#put(block, { storage, report, verdict: isCorrupt ? 'corrupt' : judge(block, report) }),
    );
  }

  markCorrupt(blockId: number, node: DataNode): void {
    const block = this.blocks.get(blockId);
    const storage = block?.replicas.find((candidate) => candidate.node === node);
    if (!block || !storage) return;
    this.#change(block, () => this.#put(block, { storage, report: goodReport(block), verdict: 'corrupt' }));
  }

  /** For when the block's stamp, length or state has changed. */
  judgeAgain(block: Block): void {
    this.#change(block, () => {
      const reopened = block.state === 'underConstruction' ? block.replicas : [];
      for (const storage of reopened)
        this.#put(block, { storage, report: goodReport(block), verdict: 'unfinished' });
      for (const { storage, report, verdict } of this.#others.get(block) ?? []) {
        if (verdict !== 'corrupt') this.#put(block, { storage, report, verdict: judge(block, report) });
      }
    });
  }

  forget(blockId: number, node: DataNode): void {
    const block = this.blocks.get(blockId);
    if (block) this.#change(block, () => this.#drop(block, node));
  }

  /** Has the node delete its replica, unless that is newer than the stamp. The listener is not told. */
  discard(block: Block, node: DataNode, generationStamp: number): void {
    this.#drop(block, node);
    node.mailbox?.delete(block.id, generationStamp);
  }

  /** Every node that is known to have a replica. */
  holders(block: Block): DataNode[] {
    const others = this.#others.get(block) ?? [];
    return [...block.replicas, ...others.map(({ storage }) => storage)].map(({ node }) => node);
  }

  /** From now on, the node's replicas are unconfirmed until it reports them again. */
  doubt(node: DataNode): void {
    node.unconfirmedBlockIds = node.blockIds.copy();
  }

  forgetUnconfirmed(node: DataNode): void {
    const unconfirmed = node.unconfirmedBlockIds;
    forEachInSlices(this.clock, unconfirmed, (blockId) => {
      // If the node has registered again since, its new report decides.
      if (node.unconfirmedBlockIds === unconfirmed) this.forget(blockId, node);
    });
  }

  #change(block: Block, change: () => void): void {
    const goodBefore = block.replicas.length;
    change();
    this.onChange(block, goodBefore);
  }

  #put(block: Block, replica: OtherReplica): void {
    const { node } = replica.storage;
    this.#drop(block, node);
    node.blockIds.add(block.id);
    if (replica.verdict === 'good') block.replicas = block.replicas.concat([replica.storage]);
    else this.#others.set(block, [...(this.#others.get(block) ?? []), replica]);
  }

  #drop(block: Block, node: DataNode): void {
    if (!node.blockIds.has(block.id)) return;
    node.blockIds.delete(block.id);
    node.unconfirmedBlockIds.delete(block.id);
    const index = block.replicas.findIndex((storage) => storage.node === node);
    if (index >= 0) block.replicas = block.replicas.toSpliced(index, 1);
    const others = this.#others.get(block)?.filter(({ storage }) => storage.node !== node) ?? [];
    if (others.length > 0) this.#others.set(block, others);
    else this.#others.delete(block);
  }
}

function goodReport({ id: blockId, generationStamp, numBytes }: Block): ReplicaReport {
  return { blockId, generationStamp, numBytes, state: 'FINALIZED' };
}

function judge(block: Block, { generationStamp, numBytes, state }: ReplicaReport): Verdict {
  if (generationStamp < block.generationStamp) return 'stale';
  // A recovering pipeline gives its replicas the new stamp before it tells the NameNode.
  if (block.state === 'underConstruction') return 'unfinished';
  if (generationStamp > block.generationStamp) return 'stale';
  if (state === 'FINALIZED') return numBytes === block.numBytes ? 'good' : 'stale';
  return state === 'WAITING_FOR_RECOVERY' ? 'stale' : 'unfinished';
}
