import type { Host } from '../../shared/host/host.ts';
import type { ContainerId, ContainerStatus, Resource } from '../../shared/protocol/yarn/records.ts';
import { asError } from '../../shared/util/errors.ts';
import {
  type ContainerRequest,
  type ContainerSpec,
  formatContainerId,
  type GrantedContainer,
  type NodeManagerClient,
  type SchedulerClient,
  type SchedulerListener,
} from '../../shared/yarn/index.ts';
import type { Place } from '../engine/protocol.ts';

/** YARN goes on granting a dead node for a moment. Asking again at once would only get that node again. */
const PAUSE_AFTER_FAILED_START_MS = 1000;

export type FleetSetup = Readonly<{
  scheduler: Pick<SchedulerClient, 'request' | 'cancel' | 'release'>;
  nodes: Pick<NodeManagerClient, 'start'>;
  resource: Resource;
  spec: ContainerSpec;
  ended(id: string, reason: string): void;
}>;

/** Keeps the wanted number of executors running, each on a machine of its own with input, where it can. */
export class Fleet implements SchedulerListener {
  readonly #requests = new Set<ContainerRequest>();
  readonly #containers = new Map<string, GrantedContainer>();
  /** Machines that have lost an executor, and are no longer asked for by name. */
  readonly #suspects = new Set<string>();
  #wanted = 0;
  #places: readonly Place[] = [];

  constructor(
    private readonly host: Host,
    private readonly setup: FleetSetup,
  ) {}

  /** `places` are the machines with input, best first. */
  want(executors: number, places: readonly Place[]): void {
    this.#wanted = executors;
    this.#places = places;
    for (const request of this.#requests) {
      if (this.#requests.size + this.#containers.size <= executors) break;
      this.#requests.delete(request);
      this.setup.scheduler.cancel(request);
    }
    this.#fill();
  }

  replace(id: string): void {
    const container = this.#containers.get(id);
    if (container) this.#suspects.add(container.nodeId.host);
    this.release(id);
  }

  /** Gives the container back, in case it still runs. */
  release(id: string): void {
    const container = this.#containers.get(id);
    if (!container) return;
    this.#containers.delete(id);
    this.setup.scheduler.release(container.id);
    this.#fill();
  }

  granted(container: GrantedContainer, request: ContainerRequest): void {
    const id = formatContainerId(container.id);
    const { host } = container.nodeId;
    this.#requests.delete(request);
    this.#containers.set(id, container);
    this.host.log.info({ id, host }, 'starting an executor');
    this.setup.nodes.start(container, this.setup.spec).catch((error) => {
      const reason = `it could not be started on ${host}: ${asError(error).message}`;
      this.host.clock.after(PAUSE_AFTER_FAILED_START_MS, () => this.#lose(id, reason));
    });
  }

  completed(containerId: ContainerId, { exitStatus, diagnostics }: ContainerStatus): void {
    this.#lose(formatContainerId(containerId), `it ended with status ${exitStatus}. ${diagnostics}`.trim());
  }

  #lose(id: string, reason: string): void {
    if (!this.#containers.has(id)) return;
    this.host.log.warn({ id, reason }, 'lost an executor');
    this.setup.ended(id, reason);
    this.replace(id);
  }

  #fill(): void {
    const passedOver = new Set(this.#suspects);
    for (const { nodeId } of this.#containers.values()) passedOver.add(nodeId.host);
    for (const { hosts = [] } of this.#requests) for (const { host } of hosts) passedOver.add(host);
    const candidates = this.#places.filter(({ host }) => !passedOver.has(host));
    while (this.#requests.size + this.#containers.size < this.#wanted) {
      const request = { resource: this.setup.resource, hosts: candidates.splice(0, 1) };
      this.#requests.add(request);
      this.setup.scheduler.request(request);
    }
  }
}
