import type { Host } from '../../../shared/host/host.ts';
import type { AdminState } from '../../../shared/protocol/hdfs/client/admin.ts';
import { forEachInSlices } from '../../../shared/util/slices.ts';
import type { IdSet } from '../collections/id-set.ts';
import { type DataNode, isInService } from '../datanodes/datanode.ts';
import { readExcludeFile } from '../datanodes/exclude-file.ts';
import type { Topology } from '../datanodes/topology.ts';
import type { NameNodeSettings } from '../settings.ts';
import type { Block } from '../state/block.ts';
import type { File } from '../state/inode.ts';
import type { State } from '../state/state.ts';
import type { Pipelines } from './pipelines.ts';
import type { Repair } from './repair.ts';
import type { Replicas } from './replicas.ts';

type Parts = Readonly<{
  host: Host;
  settings: NameNodeSettings;
  state: State;
  topology: Topology;
  replicas: Replicas;
  pipelines: Pipelines;
  repair: Repair;
}>;

/** Takes excluded nodes out of service, and tells when the cluster can do without them. */
export class Decommissioner {
  /** For each node that is leaving, the blocks that still need it. */
  readonly #leaving = new Map<DataNode, IdSet>();
  #listedInFile: ReadonlySet<string> = new Set();

  constructor(private readonly parts: Parts) {}

  async readExcludeFile(): Promise<void> {
    const { host, settings, topology } = this.parts;
    this.#listedInFile = new Set(await readExcludeFile(host.disk, settings.excludeFile));
    this.refresh(...topology.all());
  }

  isListedInFile(node: DataNode): boolean {
    return node.aliases.some((alias) => this.#listedInFile.has(alias));
  }

  /** For when the nodes' status has changed, or whether they are excluded. */
  refresh(...nodes: DataNode[]): void {
    for (const node of nodes) {
      const isExcluded = this.parts.state.excludedNodes.rows.has(node.name) || this.isListedInFile(node);
      if (!isExcluded) this.#recommission(node);
      else if (node.adminState === 'NORMAL') {
        this.#setState(node, node.status === 'dead' ? 'DECOMMISSIONED' : 'DECOMMISSION_INPROGRESS');
      }
    }
    // Only now, or one node could be let go on the strength of another that leaves with it.
    for (const node of nodes) if (node.adminState === 'DECOMMISSION_INPROGRESS') this.#drain(node);
  }

  blockReviewed(block: Block): void {
    for (const [node, needed] of this.#leaving) {
      if (this.#needs(block, node)) needed.add(block.id);
      else needed.delete(block.id);
      this.#finishIfDone(node, needed);
    }
  }

  isHeldUpBy({ blocks }: File): boolean {
    return [...this.#leaving.values()].some((needed) => blocks.some(({ id }) => needed.has(id)));
  }

  #drain(node: DataNode): void {
    // Each block counts as needing the node until its review says otherwise.
    const needed = node.blockIds.copy();
    for (const { id } of this.#blocksBeingWritten()) needed.add(id);
    this.#leaving.set(node, needed);
    forEachInSlices(this.parts.host.clock, needed.copy(), (id) => {
      const block = this.parts.state.blocks.get(id);
      if (block) this.parts.repair.review(block);
      else needed.delete(id);
      this.#finishIfDone(node, needed);
    });
    this.#finishIfDone(node, needed);
  }

  #recommission(node: DataNode): void {
    if (node.adminState === 'NORMAL') return;
    this.#leaving.delete(node);
    this.#setState(node, 'NORMAL');
    // Its replicas count again, which leaves some in excess.
    this.parts.repair.reviewEach(node.blockIds);
    this.parts.repair.nodeAdmitted(node);
  }

  #finishIfDone(node: DataNode, needed: IdSet): void {
    if (needed.size > 0 || this.#leaving.get(node) !== needed) return;
    const { short, missing } = this.parts.repair;
    // A node that died on its way out may hold what the others lack.
    const isKnownSafe = node.status === 'dead' ? short.size + missing.size === 0 : node.status === 'ready';
    if (!isKnownSafe) return;
    this.#leaving.delete(node);
    this.#setState(node, 'DECOMMISSIONED');
  }

  #needs(block: Block, node: DataNode): boolean {
    const { settings, state, replicas, pipelines, repair } = this.parts;
    if (state.blocks.get(block.id) !== block) return false;
    const isComplete = block.state === 'complete';
    const storages = isComplete ? replicas.live(block) : pipelines.members(block);
    if (!storages.some((storage) => storage.node === node)) return false;
    const others = storages.filter(isInService).length;
    if (!isComplete) return others < settings.minReplication;
    // A file that asks for more replicas than there are nodes must not hold the node for ever.
    return others < this.parts.state.blocks.replicationOf(block)
      ? others < settings.replication
      : repair.isShort(block);
  }

  #blocksBeingWritten(): Block[] {
    const files = [...this.parts.state.leases.byClient.values()].flatMap((lease) => [...lease.files]);
    return files.flatMap(({ blocks }) => blocks.filter(({ state }) => state !== 'complete'));
  }

  #setState(node: DataNode, adminState: AdminState): void {
    node.adminState = adminState;
    this.parts.topology.update(node);
    this.parts.host.log.info({ node: node.name, adminState }, 'A DataNode changed its admin state');
  }
}
