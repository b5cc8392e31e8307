import type { Host } from '../../../shared/host/host.ts';
import { every } from '../../../shared/host/time.ts';
import type { RecoveryOutcome } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import { forEachInSlices } from '../../../shared/util/slices.ts';
import { REJOIN_GRACE_MS } from '../blocks/rejoining.ts';
import type { DataNode } from '../datanodes/datanode.ts';
import type { NameNodeCore } from '../namenode.ts';
import type { Block } from '../state/block.ts';
import type { File, Writer } from '../state/inode.ts';
import type { Lease } from '../state/leases.ts';
import { BlockRecovery, closeAbandoned } from './block-recovery.ts';

const NAMENODE_AS_HOLDER = 'HDFS_NameNode';

/** Closes the files whose writers have gone or been shut out, and finishes what deleted ones left in snapshots. */
export class LeaseRecovery {
  /** By block id. */
  readonly #recoveries = new Map<number, BlockRecovery>();
  #isRunning = false;

  constructor(
    private readonly host: Host,
    private readonly core: NameNodeCore,
  ) {
    const { byClient } = core.state.leases;
    for (const { files } of byClient.values()) for (const file of files) this.pursue(file);
    const { held } = core.state.snapshots;
    for (const block of held.unfinishedOrphans()) this.#recoverBlock(block);
    held.onUnfinishedOrphan = (block) => host.clock.defer(() => this.#recoverBlock(block));
    if (byClient.size === 0 && this.#recoveries.size === 0) this.#start();
    else void core.safeMode.left.then(() => host.clock.after(REJOIN_GRACE_MS, () => this.#start()));
  }

  /** Takes the open file from its writer, for this holder. True if that has closed it. */
  recover(file: File, { clientName }: Pick<Writer, 'clientName'>): boolean {
    const { writer, lastBlock } = file;
    if (!writer) return true;
    if (!writer.recovery && (!lastBlock || lastBlock.state === 'complete')) {
      closeAbandoned(this.core, file);
      return true;
    }
    this.host.log.info({ path: file.path, from: writer.clientName, to: clientName }, 'Recovering a lease');
    this.core.commit({
      kind: 'reopenFile',
      fileId: file.id,
      writer: { ...writer, clientName, recovery: writer.recovery ?? { kind: 'close' } },
      reopensLastBlock: !writer.recovery,
    });
    this.pursue(file);
    return !file.writer;
  }

  /** Sees to it that the file's `writer.recovery` is carried out. */
  pursue(file: File): void {
    if (file.lastBlock && file.writer?.recovery) this.#recoverBlock(file.lastBlock);
  }

  answered(node: DataNode, { blockId, recoveryId, failed, storageId, replica }: RecoveryOutcome): void {
    const round = this.#recoveries.get(blockId)?.round;
    if (round?.step.recoveryId !== recoveryId) return;
    const storage = node.storages.get(storageId ?? '');
    if (failed) round.giveUpOn(node);
    else round.answered({ node, held: storage && replica && { storage, replica } });
  }

  /** By way of the clock, which stops when the journal fails: the end of a round makes edits. */
  nodeLost(node: DataNode): void {
    const rounds = [...this.#recoveries.values()].flatMap(({ round }) => round ?? []);
    for (const round of rounds) this.host.clock.defer(() => round.giveUpOn(node));
  }

  /** For when a node has joined, which may have the replica that a recovery waits for. */
  retryAll(): void {
    if (!this.#isRunning) return;
    forEachInSlices(this.host.clock, this.#recoveries.values(), (recovery) => recovery.attempt());
  }

  #recoverBlock(block: Block): void {
    if (this.#recoveries.has(block.id)) return;
    const recovery = new BlockRecovery(this.host.clock, this.core, block.file, block, () =>
      this.#recoveries.delete(block.id),
    );
    this.#recoveries.set(block.id, recovery);
    if (this.#isRunning) recovery.attempt();
  }

  #start(): void {
    const { clock } = this.host;
    this.#isRunning = true;
    this.retryAll();
    // The wall clock may jump, so no timer can be set for the moment at which a lease runs out.
    every(clock, this.core.settings.leaseRecheckIntervalMs, () =>
      forEachInSlices(clock, this.core.state.leases.byClient.values(), (lease) =>
        this.#enforceHardLimit(lease),
      ),
    );
  }

  #enforceHardLimit({ files, renewedAtMs }: Readonly<Lease>): void {
    const { settings, safeMode, state } = this.core;
    if (safeMode.isOn || this.core.nowMs() - renewedAtMs <= settings.leaseHardLimitMs) return;
    for (const file of [...files]) {
      if (file.writer?.recovery || !state.namespace.find(file.id)) continue;
      this.recover(file, { clientName: NAMENODE_AS_HOLDER });
    }
  }
}
