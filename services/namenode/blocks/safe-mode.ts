import type { Host } from '../../../shared/host/host.ts';
import { sleep } from '../../../shared/host/time.ts';
import { SafeModeException } from '../../../shared/protocol/hdfs/exceptions.ts';
import { deferred } from '../../../shared/util/deferred.ts';
import type { NameNodeSettings } from '../settings.ts';
import type { Block } from '../state/block.ts';
import type { BlockMap } from '../state/block-map.ts';

/** While it is on, the namespace is read-only and DataNodes get no commands. It is on from the start. */
export class SafeMode {
  readonly #left = deferred();
  /** Resolves when it is first off. */
  readonly left = this.#left.promise;
  #isStarting = true;
  #heldBecause: string | undefined;
  #totalBlocks = 0;
  #reportedBlocks = 0;

  constructor(
    private readonly host: Host,
    private readonly settings: NameNodeSettings,
    blocks: BlockMap,
  ) {
    for (const block of blocks.values()) if (isAwaited(block)) this.#totalBlocks++;
  }

  get isOn(): boolean {
    return this.#isStarting || this.#heldBecause !== undefined;
  }

  /** `action` reads like "Cannot delete /a". */
  refuse(action: string): void {
    if (this.isOn) throw SafeModeException(`${action}. Name node is in safe mode.\n${this.#reason()}`);
  }

  replicasChanged(block: Block, goodBefore: number): void {
    if (!this.#isStarting || !isAwaited(block)) return;
    const { minReplication } = this.settings;
    this.#reportedBlocks +=
      Number(block.replicas.length >= minReplication) - Number(goodBefore >= minReplication);
  }

  leaveIfSafe(): void {
    if (!this.#isStarting || this.#heldBecause !== undefined || this.#blocksStillNeeded() > 0) return;
    this.#isStarting = false;
    this.host.log.info({ blocks: this.#totalBlocks }, 'Leaving safe mode');
    this.#left.resolve();
  }

  /** Stays on, whatever is reported. */
  hold(reason: string): void {
    if (this.#heldBecause === undefined) this.host.log.error({ reason }, 'Staying in safe mode');
    this.#heldBecause ??= reason;
  }

  /** Resolves after the time, or sooner if the start-up ends. */
  wait(maxMs: number): Promise<void> {
    const timeUp = sleep(this.host.clock, maxMs);
    return this.#heldBecause === undefined ? Promise.race([timeUp, this.left]) : timeUp;
  }

  #blocksStillNeeded(): number {
    return Math.ceil(this.#totalBlocks * this.settings.safeModeThreshold) - this.#reportedBlocks;
  }

  #reason(): string {
    return (
      this.#heldBecause ??
      `The reported blocks ${this.#reportedBlocks} needs additional ${this.#blocksStillNeeded()} blocks to reach ` +
        `the threshold ${this.settings.safeModeThreshold.toFixed(4)} of total blocks ${this.#totalBlocks}.`
    );
  }
}

/** A block of an open file may never have reached a DataNode. */
function isAwaited({ file }: Block): boolean {
  return file.writer === undefined;
}
