import { present } from '../../shared/protocol/yarn/exceptions.ts';
import type { NodeRegistration } from '../../shared/protocol/yarn/node-tracker.ts';
import { type ContainerId, type ContainerStatus, ExitStatus } from '../../shared/protocol/yarn/records.ts';
import type { Applications } from './applications/applications.ts';
import { ClusterNode, type Order } from './cluster-node.ts';
import type { Context } from './context.ts';
import { Decommissioner } from './decommissioner.ts';
import { announceNode, updateNode, withdrawNode } from './node-changes.ts';
import type { Recovery } from './recovery.ts';

/** What nodes' comings, goings and reports mean for the cluster. Telling that one has gone is the tracker's job. */
export class Nodes {
  readonly decommissioner: Decommissioner;
  /** A lost node stays listed until its daemon is back. */
  readonly #byName = new Map<string, ClusterNode>();

  constructor(
    private readonly context: Context,
    private readonly applications: Applications,
    private readonly recovery: Recovery,
  ) {
    this.decommissioner = new Decommissioner(context, applications);
  }

  all(): ClusterNode[] {
    return [...this.#byName.values()];
  }

  /** By its daemon's name, its host, or its host and port. */
  named(name: string): ClusterNode | undefined {
    return this.#byName.get(name) ?? this.all().find(({ names }) => names.includes(name));
  }

  decommissioning(): ClusterNode[] {
    return this.all().filter(({ state }) => state === 'DECOMMISSIONING');
  }

  /** An earlier node of this name must have been lost first. */
  add(name: string, registration: NodeRegistration, deliver: (order: Order) => void): ClusterNode {
    const { host, scheduler, containers, sizes } = this.context;
    const node: ClusterNode = new ClusterNode(name, registration, (order) => {
      deliver(order);
      if (order.finishApplication) this.applications.find(order.finishApplication)?.logs.expect(node);
      if (order.finishApplication && node.draining)
        host.clock.defer(() => this.decommissioner.checkDrained(node));
    });
    node.label = this.context.labels.labelOf(node.names);
    this.#byName.set(name, node);
    scheduler.addNode(node);
    sizes.noteNode(node.capability);
    this.recovery.nodeRegistered(node, registration);
    this.#reconcile(node, registration);
    containers.allocateSoon();
    announceNode(this.context, node);
    host.log.info({ node: node.id, name, rack: node.rack, ...node.capability }, 'Node registered');
    this.decommissioner.nodeAdded(node);
    return node;
  }

  lose(node: ClusterNode, reason: string): void {
    if (node.lostBecause !== undefined) return;
    const { isInService } = node;
    node.lostBecause = reason;
    this.context.host.log.warn({ node: node.id, name: node.name, reason }, 'Node lost');
    announceNode(this.context, node);
    if (isInService) withdrawNode(this.context, node, 'Container released on a *lost* node');
  }

  /** Moves each node to the partition of the label that it now has. */
  applyLabels(): void {
    for (const node of this.#byName.values()) {
      const label = this.context.labels.labelOf(node.names);
      if (label !== node.label) updateNode(this.context, node, { label });
    }
  }

  takeStatuses(node: ClusterNode, statuses: readonly ContainerStatus[]): void {
    const { containers } = this.context;
    for (const { containerId, state, exitStatus, diagnostics } of statuses) {
      const id = present(containerId, 'a container id');
      const container = this.applications.findContainer(id);
      if (container?.node !== node || container.state === 'allocated') {
        if (state !== 'C_COMPLETE') killUnwanted(node, id);
      } else if (state === 'C_COMPLETE') {
        containers.noteExited(container, { exitStatus, diagnostics });
      } else {
        containers.noteStarted(container);
      }
    }
  }

  /** What a node brings along may have been written off or finished while it was away. */
  #reconcile(node: ClusterNode, { liveContainers, applications }: NodeRegistration): void {
    const running = liveContainers.map(({ containerId }) => present(containerId, 'a container id'));
    for (const id of running) if (this.applications.findContainer(id)?.node !== node) killUnwanted(node, id);
    for (const id of applications) {
      const application = this.applications.find(id);
      if (application === undefined || application.isOver) node.send({ finishApplication: id });
      else application.nodes.add(node);
    }
  }
}

function killUnwanted(node: ClusterNode, containerId: ContainerId): void {
  const diagnostics = 'Container killed by the ResourceManager, which no longer counts it';
  node.send({ killContainer: { containerId, exitStatus: ExitStatus.killedByResourceManager, diagnostics } });
}
