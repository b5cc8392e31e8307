import type { Clock } from '../../../shared/host/host.ts';
import type { Storage } from '../datanodes/datanode.ts';
import type { Block } from '../state/block.ts';
import type { Replicas } from './replicas.ts';

/** Where blocks are being written, until they are complete. After a restart, only reports tell. */
export class Pipelines {
  readonly #members = new Map<Block, readonly Storage[]>();
  readonly #waiters = new Map<Block, (() => void)[]>();

  constructor(
    private readonly clock: Clock,
    private readonly replicas: Replicas,
  ) {}

  /** In pipeline order. */
  members(block: Block): Storage[] {
    const unfinished = this.replicas.others(block).filter(({ verdict }) => verdict === 'unfinished');
    const reported = [...this.replicas.live(block), ...unfinished.map(({ storage }) => storage)];
    return [...(this.#members.get(block) ?? reported)];
  }

  set(block: Block, members: readonly Storage[]): void {
    this.#members.set(block, members);
  }

  /** For a block that is complete, or gone. Returns the members. */
  end(block: Block): readonly Storage[] {
    const members = this.#members.get(block) ?? [];
    this.#members.delete(block);
    this.#release(block);
    return members;
  }

  /** Resolves when the block's pipeline ends, or after the time. */
  whenEnded(block: Block, maxMs: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = this.clock.after(maxMs, () => this.#release(block));
      const wake = (): void => {
        timer.cancel();
        resolve();
      };
      this.#waiters.set(block, [...(this.#waiters.get(block) ?? []), wake]);
    });
  }

  #release(block: Block): void {
    for (const wake of this.#waiters.get(block) ?? []) wake();
    this.#waiters.delete(block);
  }
}
