import type { Timer } from '../../shared/host/host.ts';
import type { Applications } from './applications/applications.ts';
import type { ClusterNode, Duty } from './cluster-node.ts';
import type { Context } from './context.ts';
import { announceNode, updateNode, withdrawNode } from './node-changes.ts';

/** Names of nodes, each with the seconds that it has to finish its work, if it has a limit of its own. */
export type Exclusions = ReadonlyMap<string, number | undefined>;

/**
 * Takes excluded nodes out of service, at once or when their applications are over, and brings them back.
 * Unlike Hadoop's, a decommissioned NodeManager stays connected, since nobody could start it again by hand.
 */
export class Decommissioner {
  #exclusions: Exclusions = new Map();
  readonly #deadlines = new Map<ClusterNode, Timer>();

  constructor(
    private readonly context: Context,
    private readonly applications: Applications,
  ) {}

  /** With `graceSeconds`, which is negative for no limit, the excluded nodes first finish their work. */
  refresh(nodes: readonly ClusterNode[], exclusions: Exclusions, graceSeconds?: number): void {
    this.#exclusions = exclusions;
    for (const node of nodes) {
      const name = this.#listedName(node);
      if (name === undefined) this.#recommission(node);
      else if (graceSeconds === undefined || !node.isInService) this.decommission(node);
      else this.#drain(node, exclusions.get(name) ?? graceSeconds);
    }
  }

  /** As if the exclude file had gained or lost this daemon's name. `node` is undefined if it has yet to register. */
  setExcluded(name: string, isExcluded: boolean, node: ClusterNode | undefined, graceSeconds?: number): void {
    this.context.journal.commit({ kind: 'exclusionChanged', name, isExcluded });
    if (node) this.refresh([node], this.#exclusions, graceSeconds);
  }

  isListedInFile({ names }: ClusterNode): boolean {
    return names.some((name) => this.#exclusions.has(name));
  }

  nodeAdded(node: ClusterNode): void {
    if (this.#listedName(node) !== undefined) this.decommission(node);
  }

  /** A node is needed for as long as an application that ran there may fetch its shuffle files. */
  checkDrained(node: ClusterNode): void {
    if (node.state !== 'DECOMMISSIONING') return;
    const isNeeded = this.applications.all().some(({ isOver, nodes }) => !isOver && nodes.has(node));
    if (!isNeeded) this.decommission(node);
  }

  decommission(node: ClusterNode): void {
    const { isInService } = node;
    this.#setDuty(node, 'DECOMMISSIONED');
    if (isInService) withdrawNode(this.context, node, 'Container released on a *decommissioned* node');
  }

  #drain(node: ClusterNode, graceSeconds: number): void {
    const isNews = node.duty !== 'DECOMMISSIONING';
    this.#setDuty(node, 'DECOMMISSIONING');
    if (isNews) updateNode(this.context, node, { draining: true });
    if (graceSeconds >= 0) {
      const deadline = this.context.host.clock.after(graceSeconds * 1000, () => this.decommission(node));
      this.#deadlines.set(node, deadline);
    }
    this.checkDrained(node);
  }

  #recommission(node: ClusterNode): void {
    if (node.duty === 'RUNNING') return;
    const { isInService } = node;
    updateNode(this.context, node, { draining: false });
    this.#setDuty(node, 'RUNNING');
    if (isInService || !node.isInService) return;
    this.context.scheduler.addNode(node);
    this.context.containers.allocateSoon();
  }

  #setDuty(node: ClusterNode, duty: Duty): void {
    this.#deadlines.get(node)?.cancel();
    this.#deadlines.delete(node);
    if (node.duty === duty) return;
    this.context.host.log.info({ node: node.id, name: node.name, duty }, 'Node changed duty');
    node.duty = duty;
    announceNode(this.context, node);
  }

  #listedName({ names }: ClusterNode): string | undefined {
    const { excludedNodes } = this.context.state;
    return names.find((name) => this.#exclusions.has(name) || excludedNodes.rows.has(name));
  }
}
