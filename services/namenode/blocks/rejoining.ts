import type { Clock } from '../../../shared/host/host.ts';
import type { DatanodeId } from '../../../shared/protocol/hdfs/types.ts';
import type { DataNode } from '../datanodes/datanode.ts';
import type { Topology } from '../datanodes/topology.ts';
import type { SafeMode } from './safe-mode.ts';

/** How long DataNodes have to find a restarted NameNode, before it goes on without them. */
export const REJOIN_GRACE_MS = 3000;

/**
 * Safe mode waits only for the blocks of closed files, and so may end before a writer's DataNodes are back.
 * A writer that is refused then would give up its file, so its call is held for that moment.
 */
export class Rejoining {
  readonly #reporting = new Set<DataNode>();
  #nextChange = Promise.withResolvers<void>();
  #hasEnoughNodes = false;
  #isOver = false;

  constructor(
    clock: Clock,
    private readonly topology: Topology,
    private readonly safeMode: SafeMode,
    private readonly start: Readonly<{ minReplication: number; hadWriters: boolean }>,
  ) {
    const end = (): void => {
      this.#isOver = true;
      this.#wake();
    };
    void safeMode.left.then(() => clock.after(REJOIN_GRACE_MS, end));
  }

  statusChanged(node: DataNode): void {
    if (node.status === 'reporting') this.#reporting.add(node);
    else this.#reporting.delete(node);
    this.#hasEnoughNodes ||=
      this.#reporting.size === 0 && this.topology.ready.length >= this.start.minReplication;
    this.#wake();
  }

  placing<T>(operation: () => T): T | Promise<T> {
    return this.#when(() => this.#hasEnoughNodes, operation);
  }

  /** Waits for the members of a pipeline from before the restart, and for spare nodes to add to it. */
  mending<T>(members: readonly DatanodeId[], spares: number, operation: () => T): T | Promise<T> {
    const { byUuid, ready } = this.topology;
    const areBack = (): boolean =>
      ready.length >= members.length + spares &&
      members.every(({ datanodeUuid }) => byUuid.has(datanodeUuid));
    return this.start.hadWriters ? this.#when(areBack, operation) : operation();
  }

  /** In safe mode the operation has only to be refused. */
  #when<T>(isReady: () => boolean, operation: () => T): T | Promise<T> {
    if (this.#isOver || this.safeMode.isOn || isReady()) return operation();
    return this.#nextChange.promise.then(() => this.#when(isReady, operation));
  }

  #wake(): void {
    this.#nextChange.resolve();
    this.#nextChange = Promise.withResolvers();
  }
}
