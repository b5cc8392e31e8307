import type { Cluster } from '../cluster.ts';
import { decommission, type Member, members, recommission, remove } from '../membership.ts';
import type { NodeStatus } from '../node.ts';

/** A worker is a DataNode and a NodeManager. The name of either, `dn2` or `nm2`, stands for both. */
export interface NodeControls {
  nodes(): Promise<Member[]>;
  /** Resolves to the new worker's daemons, once they have joined. Without a rack, it is dealt the next one. */
  addNode(options?: Readonly<{ rack?: string }>): Promise<NodeStatus[]>;
  /** Resolves once begun: the `duty` in `nodes()` tells the rest. Containers have an hour by default. */
  decommissionNode(name: string, options?: Readonly<{ graceSeconds?: number }>): Promise<void>;
  recommissionNode(name: string): Promise<void>;
  /** Only one that is decommissioned. Its folders stay on disk. */
  removeNode(name: string): Promise<void>;
}

export function nodeControls(cluster: Cluster): NodeControls {
  return {
    nodes: () => members(cluster),
    addNode: (options) => cluster.addWorker(options?.rack),
    decommissionNode: (name, options) => decommission(cluster, name, options?.graceSeconds),
    recommissionNode: (name) => recommission(cluster, name),
    removeNode: (name) => remove(cluster, name),
  };
}
