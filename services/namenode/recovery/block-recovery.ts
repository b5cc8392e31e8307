import type { Clock, Timer } from '../../../shared/host/host.ts';
import type { RecoveryStep } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import { invariant } from '../../../shared/util/errors.ts';
import type { DataNode } from '../datanodes/datanode.ts';
import type { NameNodeCore } from '../namenode.ts';
import type { Block } from '../state/block.ts';
import type { File, Recovery } from '../state/inode.ts';
import { type Answer, Round } from './round.ts';
import { isUsable, recoveredLength } from './verdict.ts';

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 60_000;

/**
 * Brings the replicas of a file's last block to one length under a new stamp, and closes the file. Each attempt
 * has two rounds: the nodes freeze their replicas and tell their lengths, and then cut and finalize them. The
 * block changes only once a replica has been cut, so an attempt may break off anywhere and be made again.
 * If the file is deleted, the recovery goes on for as long as a snapshot holds the block.
 */
export class BlockRecovery {
  #round: Round | undefined;
  #retry: Timer | undefined;
  #failures = 0;
  readonly #beganAtMs: number;

  constructor(
    private readonly clock: Clock,
    private readonly core: NameNodeCore,
    private readonly file: File,
    private readonly block: Block,
    private readonly onEnd: () => void,
  ) {
    this.#beganAtMs = clock.monotonicMs();
  }

  /** Absent between attempts. */
  get round(): Round | undefined {
    return this.#round;
  }

  /** If one is under way and fails, the next follows soon: it may lack only the node that has just joined. */
  attempt(): void {
    if (this.#round) {
      this.#failures = 0;
      return;
    }
    this.#retry?.cancel();
    const goal = this.#goal();
    if (!goal) return;
    if (goal.kind === 'truncateCopy') this.#copy(goal.numBytes);
    else this.#freeze(goal);
  }

  #freeze(goal: Recovery): void {
    const { block, core } = this;
    const members = this.#members();
    const corrupt = core.replicas.corrupt(block).map(({ node }) => node);
    const known = members.flatMap((uuid) => core.topology.byUuid.get(uuid) ?? []);
    const nodes = [...new Set([...known, ...core.replicas.holders(block)])].filter(
      (node) => node.mailbox && !corrupt.includes(node),
    );
    const conclude = (answers: readonly Answer[], step?: RecoveryStep): void => {
      const findings = answers.map(({ node, held }) => ({
        nodeUuid: node.id.datanodeUuid,
        replica: held?.replica,
      }));
      const hasWaited = this.clock.monotonicMs() - this.#beganAtMs >= core.settings.recoveryPatienceMs;
      const length =
        goal.kind === 'truncate' ? block.numBytes : recoveredLength(block, members, findings, hasWaited);
      if (length === 0 && !this.#isOrphan()) this.#dropBlock();
      else if (length && step) this.#cut({ ...step, length }, answers);
      else this.#retryLater();
    };
    if (nodes.length === 0) {
      conclude([]);
      return;
    }
    const step = { blockId: block.id, recoveryId: this.#issueStamp() };
    this.#ask(step, nodes, (answers) => {
      this.#record(block, answers);
      conclude(answers, step);
    });
  }

  #cut(step: RecoveryStep & { length: number }, frozen: readonly Answer[]): void {
    const nodes = frozen
      .filter(
        ({ held }) => held && isUsable(this.block, held.replica) && held.replica.numBytes >= step.length,
      )
      .map(({ node }) => node);
    this.#ask(step, nodes, (answers) => {
      if (answers.length === 0) this.#retryLater();
      else if (this.#isOrphan()) this.#finishOrphan(step.recoveryId, step.length, answers);
      else this.#finish(step.recoveryId, step.length, answers);
    });
  }

  /** The block itself stays as it is, for the snapshot that holds it. */
  #copy(length: number): void {
    const { block, core, file } = this;
    const nodes = core.replicas.live(block).flatMap(({ node }) => (node.mailbox ? [node] : []));
    if (nodes.length === 0) {
      this.#retryLater();
      return;
    }
    const copyId = core.state.identity.current.lastBlockId + 1;
    core.commit({ kind: 'issueBlockId', blockId: copyId });
    const recoveryId = this.#issueStamp();
    const discardAllBut = (kept: readonly Answer[]): void => {
      const others = nodes.filter((node) => !kept.some((answer) => answer.node === node));
      for (const node of others) node.mailbox?.delete(copyId, recoveryId);
    };
    const adopt = (answers: readonly Answer[]): void => {
      discardAllBut(answers);
      if (answers.length === 0) {
        this.#retryLater();
        return;
      }
      core.commit({ kind: 'dropBlocks', fileId: file.id, keptCount: file.blocks.length - 1 });
      core.commit({ kind: 'addBlock', fileId: file.id, blockId: copyId, generationStamp: recoveryId });
      this.#finish(recoveryId, length, answers);
    };
    this.#ask({ blockId: block.id, recoveryId, length, copyId }, nodes, adopt, () => discardAllBut([]));
  }

  #ask(
    step: RecoveryStep,
    nodes: readonly DataNode[],
    goOn: (answers: readonly Answer[]) => void,
    breakOff?: () => void,
  ): void {
    if (nodes.length === 0) {
      this.#retryLater();
      return;
    }
    this.#round = new Round(this.clock, step, nodes, (answers) => {
      this.#round = undefined;
      if (this.#goal()) goOn(answers);
      else breakOff?.();
    });
  }

  /** Undefined when nothing may be changed now. Then the recovery has ended, or will be tried again. */
  #goal(): Recovery | undefined {
    const goal = this.#outstanding();
    if (!goal) this.onEnd();
    else if (this.core.safeMode.isOn) this.#retryLater();
    else return goal;
    return undefined;
  }

  #outstanding(): Recovery | undefined {
    const { block, file, core } = this;
    if (this.#isOrphan()) return block.state === 'underConstruction' ? { kind: 'close' } : undefined;
    return core.state.namespace.find(file.id) && file.lastBlock === block ? file.writer?.recovery : undefined;
  }

  #isOrphan(): boolean {
    return this.core.state.snapshots.held.isOrphan(this.block);
  }

  /** By their UUIDs. */
  #members(): readonly string[] {
    const stored = this.file.writer?.pipeline;
    if (stored?.blockId === this.block.id) return stored.nodeUuids;
    return this.core.pipelines.members(this.block).map(({ node }) => node.id.datanodeUuid);
  }

  #issueStamp(): number {
    const generationStamp = this.core.state.identity.current.lastGenerationStamp + 1;
    this.core.commit({ kind: 'issueGenerationStamp', generationStamp });
    return generationStamp;
  }

  #record(block: Block, answers: readonly Answer[]): void {
    for (const { held } of answers) if (held) this.core.replicas.record(block, held.storage, held.replica);
  }

  #finish(generationStamp: number, numBytes: number, answers: readonly Answer[]): void {
    const { core, file } = this;
    invariant(file.lastBlock, 'a file keeps its last block during a recovery');
    core.pipelines.end(file.lastBlock);
    this.#record(file.lastBlock, answers);
    core.commit({ kind: 'updateLastBlock', fileId: file.id, generationStamp, numBytes });
    core.commit({ kind: 'commitLastBlock', fileId: file.id, numBytes });
    this.#close();
  }

  #finishOrphan(generationStamp: number, numBytes: number, answers: readonly Answer[]): void {
    const { core, block } = this;
    core.pipelines.end(block);
    this.#record(block, answers);
    core.commit({ kind: 'finishOrphan', id: block.id, generationStamp, numBytes });
    this.onEnd();
  }

  #dropBlock(): void {
    this.core.commit({ kind: 'dropBlocks', fileId: this.file.id, keptCount: this.file.blocks.length - 1 });
    this.#close();
  }

  #close(): void {
    closeAbandoned(this.core, this.file);
    this.onEnd();
  }

  #retryLater(): void {
    const delayMs = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
    this.#retry = this.clock.after(delayMs, () => this.attempt());
  }
}

/** An earlier block that nobody has reported does not keep the file open: it counts as missing instead. */
export function closeAbandoned(core: NameNodeCore, file: File): void {
  for (const block of file.blocks) core.pipelines.end(block);
  core.commit({ kind: 'closeFile', fileId: file.id, atMs: core.nowMs() });
}
