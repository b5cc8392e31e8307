import { formatAddress } from '../../shared/host/address.ts';
import { present } from '../../shared/protocol/yarn/exceptions.ts';
import type { NodeRegistration } from '../../shared/protocol/yarn/node-tracker.ts';
import { type ContainerId, ExitStatus } from '../../shared/protocol/yarn/records.ts';
import { formatContainerId } from '../../shared/yarn/ids.ts';
import type { Application } from './applications/application.ts';
import type { Applications } from './applications/applications.ts';
import type { AbsentContainer } from './applications/holdings.ts';
import type { ClusterNode } from './cluster-node.ts';
import type { Context } from './context.ts';
import type { ContainerEnd } from './ledgers.ts';
import { SILENT_NODE_LIMIT_MS } from './settings.ts';

type Awaited = Readonly<{ application: Application; container: AbsentContainer }>;

const NODE_STAYED_AWAY = {
  exitStatus: ExitStatus.aborted,
  diagnostics: 'Container released on a *lost* node',
};
const NOT_ON_ITS_NODE = {
  exitStatus: ExitStatus.aborted,
  diagnostics: 'Container was not running when its node came back to the restarted ResourceManager',
};

/**
 * Finds out, after a restart, what became of the containers in the journal. Each is adopted or reported as
 * ended, even if its node never returns.
 */
export class Recovery {
  /** By the node's name. */
  readonly #awaited = new Map<string, Awaited[]>();

  constructor(
    private readonly context: Context,
    applications: Applications,
  ) {
    for (const application of applications.all()) {
      for (const container of application.holdings.absent.values()) {
        const onNode = this.#awaited.get(container.nodeName) ?? [];
        onNode.push({ application, container });
        this.#awaited.set(container.nodeName, onNode);
      }
    }
    applications.resume();
    if (context.journal.epoch > 1) this.#awaitNodes();
  }

  /** The scheduler must have the node already. */
  nodeRegistered(node: ClusterNode, { liveContainers, endedContainers }: NodeRegistration): void {
    const awaited = this.#awaited.get(node.name);
    if (awaited === undefined) return;
    const running = new Map(liveContainers.map((token) => [keyOf(token), token]));
    const ends = new Map(endedContainers.map((status) => [keyOf(status), status]));
    for (const { application, container } of stillAbsent(awaited)) {
      const token = running.get(container.key);
      const end = ends.get(container.key);
      if (token !== undefined) this.context.containers.adopt(application, container, token, node);
      else if (end === undefined && isUnlaunchedMaster(application, container, node))
        application.attempt?.launchWasLost(container, NOT_ON_ITS_NODE);
      else application.containersEnded([container], end ?? NOT_ON_ITS_NODE);
    }
    this.#heardOf(node.name);
  }

  #awaitNodes(): void {
    const { host, settings, containers, sizes } = this.context;
    sizes.awaitsNodes = true;
    // Until the running containers are on the books, queues look emptier than they are.
    if (this.#awaited.size > 0) containers.suspendAllocation();
    host.clock.after(settings.recoveryWaitMs, () => {
      sizes.awaitsNodes = false;
      containers.resumeAllocation();
    });
    host.clock.after(settings.nodeExpiryMs ?? SILENT_NODE_LIMIT_MS, () => {
      for (const name of this.#awaited.keys()) this.#writeOff(name, NODE_STAYED_AWAY);
    });
  }

  #writeOff(nodeName: string, end: ContainerEnd): void {
    this.context.host.log.warn({ name: nodeName }, 'Node did not return after the restart');
    for (const { application, container } of stillAbsent(this.#awaited.get(nodeName) ?? []))
      application.containersEnded([container], end);
    this.#heardOf(nodeName);
  }

  #heardOf(nodeName: string): void {
    this.#awaited.delete(nodeName);
    if (this.#awaited.size === 0) this.context.containers.resumeAllocation();
  }
}

/** Lazy, because the end of an ApplicationMaster takes other containers with it. */
function* stillAbsent(awaited: readonly Awaited[]): Generator<Awaited> {
  for (const each of awaited) if (each.application.holdings.absent.has(each.container.key)) yield each;
}

/** A NodeManager that has the same address has been up all along, so it never had a container that it does not know. */
function isUnlaunchedMaster({ attempt }: Application, { key }: AbsentContainer, node: ClusterNode): boolean {
  const master = attempt?.state === 'LAUNCHED' ? attempt.masterContainer : undefined;
  return master?.key === key && formatAddress(master.nodeId) === node.id;
}

function keyOf({ containerId }: Readonly<{ containerId?: ContainerId }>): string {
  return formatContainerId(present(containerId, 'a container id'));
}
