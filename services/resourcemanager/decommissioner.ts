import type { Timer } from '../../shared/host/host.ts';
import type { Applications } from './applications/applications.ts';
import type { ClusterNode, Duty } from './cluster-node.ts';
import type { Context } from './context.ts';
import { updateNode, withdrawNode } from './node-changes.ts';

/** An empty `included` lets every node in. */
export type NodeLists = Readonly<{ included: ReadonlySet<string>; excluded: ReadonlySet<string> }>;

/**
 * Takes excluded nodes out of service, at once or when their applications are over, and brings them back.
 * Unlike Hadoop's, a decommissioned NodeManager stays connected, since nobody could start it again by hand.
 */
export class Decommissioner {
  #lists: NodeLists = { included: new Set(), excluded: new Set() };
  readonly #deadlines = new Map<ClusterNode, Timer>();

  constructor(
    private readonly context: Context,
    private readonly applications: Applications,
  ) {}

  /** With `graceMs`, which may be infinite, the excluded nodes first finish their work. */
  refresh(nodes: readonly ClusterNode[], lists: NodeLists, graceMs?: number): void {
    this.#lists = lists;
    for (const node of nodes) {
      if (!this.#excludes(node)) this.#recommission(node);
      else if (graceMs !== undefined && node.isInService) this.#drain(node, graceMs);
      else this.decommission(node);
    }
  }

  nodeAdded(node: ClusterNode): void {
    if (this.#excludes(node)) this.decommission(node);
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
    if (!isInService) return;
    const visitors = this.applications.all().filter(({ nodes }) => nodes.has(node));
    withdrawNode(this.context, node, 'Container released on a *decommissioned* node');
    // Unlike a lost node, it can still be told when to delete their files and hand in their logs.
    for (const { isOver, nodes, submission } of visitors) {
      if (isOver) node.send({ finishApplication: submission.id });
      else nodes.add(node);
    }
  }

  #drain(node: ClusterNode, graceMs: number): void {
    const isNews = node.duty !== 'DECOMMISSIONING';
    this.#setDuty(node, 'DECOMMISSIONING');
    if (isNews) updateNode(this.context, node, { draining: true });
    if (Number.isFinite(graceMs)) {
      const deadline = this.context.host.clock.after(graceMs, () => this.decommission(node));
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
    if (node.duty !== duty)
      this.context.host.log.info({ node: node.id, name: node.name, duty }, 'Node changed duty');
    node.duty = duty;
  }

  #excludes({ names }: ClusterNode): boolean {
    const { included, excluded } = this.#lists;
    return (
      names.some((name) => excluded.has(name)) ||
      (included.size > 0 && !names.some((name) => included.has(name)))
    );
  }
}
