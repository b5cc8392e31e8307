import type { Clock } from '../../../shared/host/host.ts';
import type { DataNode } from '../datanodes/datanode.ts';
import type { Topology } from '../datanodes/topology.ts';
import type { SafeMode } from './safe-mode.ts';

/** How long DataNodes have to find a restarted NameNode, before it goes on without them. */
export const REJOIN_GRACE_MS = 3000;

/**
 * Safe mode waits only for the blocks of closed files, and so may end before any DataNode can be written to.
 * A writer that is refused then would give up its file, so its call is held for that moment.
 */
export class Rejoining {
  readonly #reporting = new Set<DataNode>();
  readonly #ended = Promise.withResolvers<void>();
  #isOver = false;

  constructor(
    clock: Clock,
    private readonly topology: Topology,
    private readonly safeMode: SafeMode,
    private readonly minReplication: number,
  ) {
    void safeMode.left.then(() => clock.after(REJOIN_GRACE_MS, () => this.#end()));
  }

  statusChanged(node: DataNode): void {
    if (node.status === 'reporting') this.#reporting.add(node);
    else this.#reporting.delete(node);
    if (this.#reporting.size === 0 && this.topology.ready.length >= this.minReplication) this.#end();
  }

  /** In safe mode the operation is not held, since it has only to be refused. */
  after<T>(operation: () => T | Promise<T>): T | Promise<T> {
    return this.#isOver || this.safeMode.isOn ? operation() : this.#ended.promise.then(operation);
  }

  #end(): void {
    this.#isOver = true;
    this.#ended.resolve();
  }
}
