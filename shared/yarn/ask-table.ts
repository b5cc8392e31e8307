import { ANY_LOCATION, DEFAULT_RACK, type Resource, type ResourceRequest } from '../protocol/yarn/records.ts';

/** A wish for one container. Each is its own object, by which it is cancelled and its grant recognized. */
export type ContainerRequest = Readonly<{
  resource: Resource;
  /** The lowest number is served first. 0 by default. */
  priority?: number;
  /** Preferred machines, each with its rack where that is known. A block's replicas fit as they are. */
  hosts?: readonly Readonly<{ host: string; rack?: string }>[];
  /** Preferred racks, beside those of `hosts`. */
  racks?: readonly string[];
  /** False to wait for one of the hosts or racks, however long that takes. */
  relaxLocality?: boolean;
}>;

/**
 * The requests that an ApplicationMaster waits for, as the rows that the scheduler wants.
 *
 * Each request has an allocation request id to itself. Counts are then only ever 1 or 0, so a count that
 * crosses a grant on the wire can't order that container a second time.
 */
export class AskTable {
  readonly #requests = new Map<number, ContainerRequest>();
  readonly #ids = new Map<ContainerRequest, number>();
  /** Rows that the scheduler has yet to hear of, by request id. */
  readonly #unsent = new Map<number, ResourceRequest[]>();
  #nextId = 1;

  get outstanding(): number {
    return this.#requests.size;
  }

  get hasChanges(): boolean {
    return this.#unsent.size > 0;
  }

  add(request: ContainerRequest): void {
    if (this.#ids.has(request))
      throw new Error('This request is already waiting: pass one object a container');
    const id = this.#nextId++;
    this.#requests.set(id, request);
    this.#ids.set(request, id);
    this.#unsent.set(id, rowsOf(request, id, 1));
  }

  cancel(request: ContainerRequest): void {
    const id = this.#ids.get(request);
    if (id === undefined) return;
    this.settle(id);
    this.#unsent.set(id, rowsOf(request, id, 0));
  }

  /** Takes out the request that a grant answers. Undefined when it is no longer wanted. */
  settle(id: number): ContainerRequest | undefined {
    const request = this.#requests.get(id);
    if (request === undefined) return undefined;
    this.#requests.delete(id);
    this.#ids.delete(request);
    this.#unsent.delete(id);
    return request;
  }

  takeChanges(): ResourceRequest[] {
    const rows = [...this.#unsent.values()].flat();
    this.#unsent.clear();
    return rows;
  }

  /** For a scheduler that has forgotten everything. */
  resendAll(): void {
    this.#unsent.clear();
    for (const [id, request] of this.#requests) this.#unsent.set(id, rowsOf(request, id, 1));
  }
}

function rowsOf(
  request: ContainerRequest,
  allocationRequestId: number,
  numContainers: number,
): ResourceRequest[] {
  const { resource: capability, priority = 0, hosts = [], racks = [], relaxLocality = true } = request;
  // The scheduler reaches a host only through the rows of its rack and of `*`, whose flags say whether
  // it may also stop there.
  const mayStopAt = new Map([
    ...hosts.map(({ host }) => [host, true] as const),
    ...hosts.map(({ rack }) => [rack || DEFAULT_RACK, relaxLocality] as const),
    ...racks.map((rack) => [rack, true] as const),
    [ANY_LOCATION, relaxLocality || hosts.length + racks.length === 0],
  ]);
  return [...mayStopAt].map(([resourceName, relax]) => ({
    priority: { priority },
    resourceName,
    capability,
    numContainers,
    relaxLocality: relax,
    allocationRequestId,
  }));
}
