import type { Host, Timer } from '../../../shared/host/host.ts';
import type { ReplicaReport } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import { SafeModeException } from '../../../shared/protocol/hdfs/exceptions.ts';
import { ENDS_AUTOMATICALLY } from '../../../shared/protocol/hdfs/safe-mode.ts';
import type { DataNode } from '../datanodes/datanode.ts';
import type { Topology } from '../datanodes/topology.ts';
import type { NameNodeSettings } from '../settings.ts';
import type { Block } from '../state/block.ts';
import type { BlockMap } from '../state/block-map.ts';

const HADOOP_EXTENSION_MS = 30_000;

/** A replica of a block that this NameNode never allocated. */
export type FutureReplica = Readonly<{ node: DataNode; report: ReplicaReport }>;

/** While it is on, the namespace is read-only and DataNodes get no commands. It is on from the start. */
export class SafeMode {
  readonly #left = Promise.withResolvers<void>();
  /** Resolves when it is first off. */
  readonly left = this.#left.promise;
  readonly #waiters = new Set<() => void>();
  readonly #futureReplicas = new Map<string, FutureReplica>();
  #isStarting = true;
  #isManual = false;
  #isProlonged = false;
  #extension: Readonly<{ timer: Timer; endsAtMs: number }> | undefined;
  #totalBlocks = 0;
  #reportedBlocks = 0;

  constructor(
    private readonly host: Host,
    private readonly settings: NameNodeSettings,
    private readonly blocks: BlockMap,
    private readonly topology: Topology,
    private readonly onLeft: (how: 'automatically' | 'byHand') => void,
  ) {
    this.#totalBlocks = countAwaited(blocks);
  }

  get isOn(): boolean {
    return this.#isStarting || this.#isHeld;
  }

  get bytesInFuture(): number {
    return [...this.#futureReplicas.values()].reduce((sum, { report }) => sum + report.numBytes, 0);
  }

  /** Why it is on, and what will end it, in Hadoop's words. */
  get tip(): string {
    if (this.#isManual) {
      return 'It was turned on manually. Use "hdfs dfsadmin -safemode leave" to turn safe mode off.';
    }
    return this.#blocksTip() + this.#nodesTip() + this.#outlookTip();
  }

  /** `action` reads like "Cannot delete /a". */
  refuse(action: string): void {
    if (!this.isOn) return;
    const { hostname } = this.host.network;
    throw SafeModeException(
      `${action}. Name node is in safe mode.\n${this.tip} NamenodeHostName:${hostname}`,
    );
  }

  replicasChanged(block: Block, goodBefore: number): void {
    if (!this.#isStarting || !isAwaited(block)) return;
    const { minReplication } = this.settings;
    this.#reportedBlocks +=
      Number(block.replicas.length >= minReplication) - Number(goodBefore >= minReplication);
  }

  leaveIfSafe(): void {
    if (!this.#isStarting || !this.#isSafe()) return;
    const { clock } = this.host;
    const waitMs = this.#totalBlocks === 0 ? 0 : this.settings.safeModeExtensionMs;
    if (waitMs > 0) {
      this.#extension ??= {
        timer: clock.after(waitMs, () => this.#endExtension()),
        endsAtMs: clock.monotonicMs() + waitMs,
      };
    } else {
      this.#turnOff('automatically');
    }
  }

  enter(): void {
    this.#isManual = true;
    this.host.log.info({}, 'Entering safe mode');
  }

  /** Keeps it as in the last phase of a start, when the blocks have been reported. No client can end that. */
  prolong(isProlonged: boolean): void {
    if (isProlonged === this.#isProlonged) return;
    this.#isProlonged = isProlonged;
    if (this.#isStarting) this.leaveIfSafe();
    else if (isProlonged) this.#totalBlocks = this.#reportedBlocks = countAwaited(this.blocks);
    else if (!this.#isHeld) this.#turnOff('byHand');
  }

  /** Ends it whatever blocks are missing, but not while there are future replicas. */
  leave(): void {
    if (this.isOn && this.#futureReplicas.size === 0) this.#turnOff('byHand');
  }

  /** Turns it on: to go on would give the replica's id to another block, and then delete it as a stale one. */
  holdFor(replica: FutureReplica): void {
    const { node, report } = replica;
    if (this.#futureReplicas.size === 0) {
      const fields = { node: node.name, blockId: report.blockId };
      this.host.log.error(fields, 'Staying in safe mode, for a block that was never allocated here');
    }
    this.#futureReplicas.set(`${node.name}/${report.blockId}`, replica);
  }

  /** Ends it in any case. Returns the future replicas, which the caller must get rid of at once. */
  forceExit(): FutureReplica[] {
    const replicas = [...this.#futureReplicas.values()];
    const wasOn = this.isOn;
    this.#futureReplicas.clear();
    if (wasOn) this.#turnOff('byHand');
    return replicas;
  }

  /** Resolves after the time, or sooner if it is turned off. */
  wait(maxMs: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        timer.cancel();
        this.#waiters.delete(wake);
        resolve();
      };
      const timer = this.host.clock.after(maxMs, wake);
      this.#waiters.add(wake);
    });
  }

  get #isHeld(): boolean {
    return this.#isManual || this.#isProlonged || this.#futureReplicas.size > 0;
  }

  #isSafe(): boolean {
    return !this.#isHeld && this.#blocksStillNeeded() <= 0 && this.#nodesStillNeeded() <= 0;
  }

  #endExtension(): void {
    this.#extension = undefined;
    if (this.#isSafe()) this.#turnOff('automatically');
  }

  #turnOff(how: 'automatically' | 'byHand'): void {
    this.#isManual = false;
    if (this.#isProlonged) return;
    this.#isStarting = false;
    this.#extension?.timer.cancel();
    this.#extension = undefined;
    this.host.log.info({ how }, 'Leaving safe mode');
    this.#left.resolve();
    for (const wake of this.#waiters) wake();
    this.onLeft(how);
  }

  #extensionLeftMs(): number | undefined {
    if (!this.#isProlonged)
      return this.#extension && this.#extension.endsAtMs - this.host.clock.monotonicMs();
    return this.#blocksStillNeeded() > 0 || this.#nodesStillNeeded() > 0 ? undefined : HADOOP_EXTENSION_MS;
  }

  #blocksStillNeeded(): number {
    return Math.ceil(this.#totalBlocks * this.settings.safeModeThreshold) - this.#reportedBlocks;
  }

  #nodesStillNeeded(): number {
    return this.settings.safeModeMinDataNodes - this.topology.ready.length;
  }

  #blocksTip(): string {
    const needed = this.#blocksStillNeeded();
    const reported = `The reported blocks ${this.#reportedBlocks}`;
    const goal = `the threshold ${this.settings.safeModeThreshold.toFixed(4)} of total blocks ${this.#totalBlocks}.`;
    return needed > 0
      ? `${reported} needs additional ${needed} blocks to reach ${goal}\n`
      : `${reported} has reached ${goal} `;
  }

  #nodesTip(): string {
    const minimum = this.settings.safeModeMinDataNodes;
    if (minimum === 0) return 'The minimum number of live datanodes is not required. ';
    if (this.#blocksStillNeeded() > 0) {
      return "The number of live datanodes is not calculated since reported blocks hasn't reached the threshold. ";
    }
    const needed = this.#nodesStillNeeded();
    const live = `The number of live datanodes ${this.topology.ready.length}`;
    return needed > 0
      ? `${live} needs an additional ${needed} live datanodes to reach the minimum number ${minimum}.\n`
      : `${live} has reached the minimum number ${minimum}. `;
  }

  #outlookTip(): string {
    if (this.#futureReplicas.size > 0) {
      return (
        'Name node detected blocks with generation stamps in future. Its folder may be an old copy. ' +
        `Exiting safe mode will cause loss of ${this.bytesInFuture} byte(s). Restart it with the right folder, ` +
        'or use "hdfs dfsadmin -safemode forceExit" to delete those blocks.'
      );
    }
    const leftMs = this.#extensionLeftMs();
    if (leftMs === undefined) return `${ENDS_AUTOMATICALLY} once the thresholds have been reached.`;
    const seconds = Math.floor(leftMs / 1000);
    return `In safe mode extension. ${ENDS_AUTOMATICALLY} in ${seconds} seconds.`;
  }
}

function countAwaited(blocks: BlockMap): number {
  let count = 0;
  for (const block of blocks.values()) if (isAwaited(block)) count++;
  return count;
}

/** A block of an open file may never have reached a DataNode, and an unfinished orphan has no good replica. */
function isAwaited({ file, state }: Block): boolean {
  return file.writer === undefined && state !== 'underConstruction';
}
