import { present } from '../../shared/protocol/yarn/exceptions.ts';
import type { NodeRegistration } from '../../shared/protocol/yarn/node-tracker.ts';
import { type ContainerId, type ContainerStatus, ExitStatus } from '../../shared/protocol/yarn/records.ts';
import type { Applications } from './applications/applications.ts';
import { ClusterNode, type Order } from './cluster-node.ts';
import type { Context } from './context.ts';

/** What nodes' comings, goings and reports mean for the cluster. Telling that one has gone is the tracker's job. */
export class Nodes {
  /** A lost node stays listed until its daemon is back. */
  readonly #byName = new Map<string, ClusterNode>();

  constructor(
    private readonly context: Context,
    private readonly applications: Applications,
  ) {}

  all(): ClusterNode[] {
    return [...this.#byName.values()];
  }

  /** An earlier node of this name must have been lost first. */
  add(name: string, registration: NodeRegistration, deliver: (order: Order) => void): ClusterNode {
    const { host, scheduler, containers } = this.context;
    const node = new ClusterNode(name, registration, deliver);
    this.#byName.set(name, node);
    this.#reconcile(node, registration);
    scheduler.addNode(node);
    containers.allocateSoon();
    host.log.info({ node: node.id, name, rack: node.rack, ...node.capability }, 'Node registered');
    return node;
  }

  lose(node: ClusterNode, reason: string): void {
    if (node.lostBecause !== undefined) return;
    const { host, scheduler, containers } = this.context;
    node.lostBecause = reason;
    host.log.warn({ node: node.id, name: node.name, reason }, 'Node lost');
    for (const attempt of node.attempts) attempt.nodeLost(node);
    // Ending one container may end others here, which a Set's iterator allows for.
    for (const container of node.containers) {
      containers.end(container, ExitStatus.aborted, 'Container released on a *lost* node');
    }
    scheduler.removeNode(node);
  }

  takeStatuses(node: ClusterNode, statuses: readonly ContainerStatus[]): void {
    const { containers } = this.context;
    for (const { containerId, state, exitStatus, diagnostics } of statuses) {
      const id = present(containerId, 'a container id');
      const container = containers.find(id);
      if (container?.node !== node) {
        if (state !== 'C_COMPLETE') killUnwanted(node, id);
      } else if (state === 'C_COMPLETE') {
        containers.end(container, exitStatus, diagnostics);
      } else {
        containers.noteStarted(container);
      }
    }
  }

  /** Whatever a node brings along was written off when it was lost, or belongs to an earlier ResourceManager. */
  #reconcile(node: ClusterNode, { liveContainers, applications }: NodeRegistration): void {
    const running = liveContainers.map(({ containerId }) => present(containerId, 'a container id'));
    for (const containerId of running) killUnwanted(node, containerId);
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
