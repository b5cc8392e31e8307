import type { Timer } from '../../../shared/host/host.ts';
import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { ClusterNode } from '../cluster-node.ts';
import type { Context } from '../context.ts';
import { updateNode } from '../node-changes.ts';

/** Changes what nodes offer, until they next register. */
export class Resizer {
  readonly #deadlines = new WeakMap<ClusterNode, Timer>();

  constructor(private readonly context: Context) {}

  /** Containers that no longer fit are taken back after `overcommitMs`, or never if that is negative. */
  resize(node: ClusterNode, capability: Resource, overcommitMs: number): void {
    const { host } = this.context;
    updateNode(this.context, node, { capability });
    host.log.info({ node: node.id, name: node.name, ...capability }, 'Node resized');
    this.#deadlines.get(node)?.cancel();
    if (overcommitMs < 0) return;
    this.#deadlines.set(
      node,
      host.clock.after(overcommitMs, () => this.#shed(node)),
    );
  }

  /** The newest containers go first, and ApplicationMasters last. */
  #shed(node: ClusterNode): void {
    const { scheduler, containers } = this.context;
    const newestFirst = [...node.containers].reverse();
    for (const container of newestFirst.sort((a, b) => Number(a.isMaster) - Number(b.isMaster))) {
      if (scheduler.policy.calculator.fits(node.used, node.capability)) return;
      if (node.containers.has(container))
        containers.revoke(container, 'Container released on a node that was made smaller');
    }
  }
}
