import type { DataNode } from './datanode.ts';

/** The DataNodes, indexed for placement. */
export class Topology {
  /** Every node that has registered since the NameNode started, dead or alive. */
  readonly byUuid = new Map<string, DataNode>();
  readonly #ready: DataNode[] = [];
  readonly #byRack = new Map<string, DataNode[]>();
  readonly #byIp = new Map<string, DataNode[]>();

  /** The nodes that may be given blocks. The other questions here are about these alone. */
  get ready(): readonly DataNode[] {
    return this.#ready;
  }

  get rackCount(): number {
    return this.#byRack.size;
  }

  onRack(rack: string): readonly DataNode[] {
    return this.#byRack.get(rack) ?? [];
  }

  atIp(ip: string): readonly DataNode[] {
    return this.#byIp.get(ip) ?? [];
  }

  /** Dead or alive, by name. A node that came back with an empty disk takes the place of its former self. */
  all(): DataNode[] {
    const byName = new Map([...this.byUuid.values()].map((node) => [node.name, node]));
    return [...byName.values()].sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  }

  /** For when the node's status or admin state has changed. */
  update(node: DataNode): void {
    if (this.onRack(node.rack).includes(node)) this.#withdraw(node);
    if (node.status === 'ready' && node.adminState === 'NORMAL') this.admit(node);
  }

  admit(node: DataNode): void {
    this.#ready.push(node);
    addTo(this.#byRack, node.rack, node);
    addTo(this.#byIp, node.id.ipAddr, node);
  }

  #withdraw(node: DataNode): void {
    this.#ready.splice(this.#ready.indexOf(node), 1);
    removeFrom(this.#byRack, node.rack, node);
    removeFrom(this.#byIp, node.id.ipAddr, node);
  }
}

function addTo(index: Map<string, DataNode[]>, key: string, node: DataNode): void {
  index.set(key, [...(index.get(key) ?? []), node]);
}

function removeFrom(index: Map<string, DataNode[]>, key: string, node: DataNode): void {
  const others = index.get(key)?.filter((other) => other !== node) ?? [];
  if (others.length > 0) index.set(key, others);
  else index.delete(key);
}
