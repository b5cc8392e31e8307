import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Calculator } from './calculator.ts';
import type { PoolNode } from './partition.ts';
import { Ranking } from './ranking.ts';

/**
 * The nodes with room on one rack, or anywhere. Nodes with equally many free cores share a shelf,
 * ranked by free memory, so a search looks at the top of each shelf and at no node that is too small.
 */
export class Vacancies {
  /** An empty shelf stays, since in a full cluster each container would otherwise make and drop one. */
  readonly #shelves = new Map<number, Ranking<PoolNode>>();

  get isEmpty(): boolean {
    for (const nodes of this.#shelves.values()) if (nodes.size > 0) return false;
    return true;
  }

  /** Adds the node, or moves it after its free memory changed. */
  place(node: PoolNode, shelf: number): void {
    let nodes = this.#shelves.get(shelf);
    if (nodes === undefined) {
      nodes = new Ranking(hasMoreMemory);
      this.#shelves.set(shelf, nodes);
    }
    nodes.place(node);
  }

  remove(node: PoolNode, shelf: number): void {
    this.#shelves.get(shelf)?.remove(node);
  }

  /** Of the nodes that have at least this much room and pass the test, the one with the most free memory. */
  emptiest(
    room: Resource,
    calculator: Calculator,
    passes: (node: PoolNode) => boolean,
  ): PoolNode | undefined {
    let best: PoolNode | undefined;
    for (const nodes of this.#shelves.values()) {
      const node = nodes.first(passes, ({ free }) => !calculator.fits(room, free));
      if (node !== undefined && (best === undefined || hasMoreMemory(node, best))) best = node;
    }
    return best;
  }
}

export function hasMoreMemory(a: PoolNode, b: PoolNode): boolean {
  return a.capability.memoryMb - a.used.memoryMb > b.capability.memoryMb - b.used.memoryMb;
}
