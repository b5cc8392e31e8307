import type { Clock } from '../../../shared/host/host.ts';
import type { Deletion, RecoveryStep } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import type { LocatedBlock } from '../../../shared/protocol/hdfs/types.ts';
import type { Encodable } from '../../../shared/protocol/schema.ts';

const MAX_DELETIONS_PER_HEARTBEAT = 1000;

type Copy = Encodable<typeof LocatedBlock>;

/** The commands of one session with a DataNode. The next session's report shows which are still needed. */
export class Mailbox {
  /** Block ids and stamps, from when a deletion is ordered until the node has told its outcome. */
  readonly #deleting = new Map<number, number>();
  readonly #deletions: Deletion[] = [];
  readonly #copies: Copy[] = [];
  readonly #recoverySteps: RecoveryStep[] = [];
  #balancerBandwidth: number | undefined;
  #wake: (() => void) | undefined;

  constructor(private readonly clock: Clock) {}

  copy(block: Copy): void {
    this.#copies.push(block);
    this.#wake?.();
  }

  recover(step: RecoveryStep): void {
    this.#recoverySteps.push(step);
    this.#wake?.();
  }

  /** Deletes the node's replica, unless its stamp is newer. */
  delete(blockId: number, generationStamp: number): void {
    this.#deleting.set(blockId, generationStamp);
    this.#deletions.push({ blockId, generationStamp });
    this.#wake?.();
  }

  setBalancerBandwidth(bytesPerSecond: number): void {
    this.#balancerBandwidth = bytesPerSecond;
    this.#wake?.();
  }

  get deletionCount(): number {
    return this.#deleting.size;
  }

  /** Whether a replica with this stamp, or with any, is about to be deleted. */
  isDeleting(blockId: number, generationStamp = 0): boolean {
    return generationStamp <= (this.#deleting.get(blockId) ?? -1);
  }

  deletionEnded(blockId: number): void {
    this.#deleting.delete(blockId);
  }

  /** Resolves when there is a command, or after the time. */
  wait(maxMs: number): Promise<void> {
    if (this.#deletions.length + this.#copies.length + this.#recoverySteps.length > 0)
      return Promise.resolve();
    return new Promise((resolve) => {
      const wake = (): void => {
        timer.cancel();
        this.#wake = undefined;
        resolve();
      };
      const timer = this.clock.after(maxMs, wake);
      this.#wake = wake;
    });
  }

  take(): {
    deletions: Deletion[];
    copies: Copy[];
    recoverySteps: RecoveryStep[];
    balancerBandwidth?: number;
  } {
    return {
      deletions: this.#deletions.splice(-MAX_DELETIONS_PER_HEARTBEAT),
      copies: this.#copies.splice(0),
      recoverySteps: this.#recoverySteps.splice(0),
      balancerBandwidth: this.#balancerBandwidth,
    };
  }
}
