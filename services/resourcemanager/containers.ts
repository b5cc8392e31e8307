import type { Clock, Timer } from '../../shared/host/host.ts';
import { present } from '../../shared/protocol/yarn/exceptions.ts';
import { type ContainerId, ExitStatus } from '../../shared/protocol/yarn/records.ts';
import type { ContainerTokenIdentifier } from '../../shared/protocol/yarn/token-identifiers.ts';
import { invariant } from '../../shared/util/errors.ts';
import { formatContainerId } from '../../shared/yarn/ids.ts';
import type { Application } from './applications/application.ts';
import type { NamedContainer } from './applications/holdings.ts';
import { ClusterNode } from './cluster-node.ts';
import type { ContainerEnd } from './ledgers.ts';
import { Preemptor } from './preemption/preemptor.ts';
import type { Claimant, Grant } from './scheduler/claimant.ts';
import type { Scheduler } from './scheduler/scheduler.ts';
import { UnusedContainers } from './unused-containers.ts';

/** Other daemons may share the event loop, so a large allocation is made in slices. */
const GRANTS_PER_SLICE = 1000;

export type LiveContainer = {
  readonly id: ContainerId;
  /** The id as text. */
  readonly key: string;
  readonly application: Application;
  /** Whether it runs the ApplicationMaster. */
  readonly isMaster: boolean;
  readonly node: ClusterNode;
  readonly grant: Grant;
  readonly createdWallMs: number;
  /** `allocated` until its token is handed out, and then `acquired` until its node reports it. */
  state: 'allocated' | 'acquired' | 'running' | 'ended';
};

/** Runs the scheduler when something has changed, and follows each container from its grant to its end. */
export class Containers {
  readonly preemptor: Preemptor;
  readonly #applications = new WeakMap<Claimant, Application>();
  readonly #unused: UnusedContainers;
  #allocationDue = false;
  #isSuspended = false;
  #retry: Timer | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly scheduler: Scheduler,
    unusedExpiryMs: number,
  ) {
    this.preemptor = new Preemptor(clock, scheduler, this);
    this.#unused = new UnusedContainers(clock, unusedExpiryMs, (container) =>
      this.revoke(container, 'Container expired since it was unused'),
    );
  }

  /** From now on the application hears of the containers that this claimant is granted. */
  deliverTo(claimant: Claimant, application: Application): void {
    this.#applications.set(claimant, application);
  }

  suspendAllocation(): void {
    this.#isSuspended = true;
  }

  resumeAllocation(): void {
    this.#isSuspended = false;
    this.allocateSoon();
  }

  /** Changes that arrive together share one run of the scheduler. */
  allocateSoon(): void {
    if (this.#allocationDue) return;
    this.#allocationDue = true;
    this.clock.defer(() => this.allocateIfDue());
  }

  allocateIfDue(): void {
    if (!this.#allocationDue) return;
    this.#allocationDue = false;
    if (this.#isSuspended) return;
    this.#retry?.cancel();
    const nowMs = this.clock.monotonicMs();
    const { grants, retryAtMs } = this.scheduler.allocate(nowMs, GRANTS_PER_SLICE);
    const wallMs = this.clock.wallMs();
    for (const grant of grants) this.#create(grant, wallMs);
    this.preemptor.noteAllocation();
    if (retryAtMs <= nowMs) this.allocateSoon();
    else if (Number.isFinite(retryAtMs))
      this.#retry = this.clock.after(Math.ceil(retryAtMs - nowMs), () => this.allocateSoon());
  }

  /** Takes over a container that has run since before a restart, as its token describes it. */
  adopt(
    application: Application,
    { key, id }: NamedContainer,
    token: ContainerTokenIdentifier,
    node: ClusterNode,
  ): void {
    const { claimant, holdings, attempt } = application;
    invariant(claimant !== undefined, `${key} belongs to a finished application`);
    const grant = this.scheduler.adopt(claimant, {
      node,
      size: present(token.resource, "a container's size"),
      priority: present(token.priority, "a container's priority").priority,
      requestId: token.allocationRequestId,
    });
    const container: LiveContainer = {
      id,
      key,
      application,
      isMaster: token.containerType === 'APPLICATION_MASTER',
      node,
      grant,
      createdWallMs: token.creationTimeMs,
      state: 'running',
    };
    holdings.absent.delete(key);
    this.#add(container);
    attempt?.channel?.announceAdoption(container);
  }

  /** Call it before their tokens leave. */
  noteHandedOut(application: Application, containers: readonly LiveContainer[]): void {
    application.holdings.noteHandedOut(containers);
    for (const container of containers) container.state = 'acquired';
    this.#unused.add(containers);
  }

  noteStarted(container: LiveContainer): void {
    container.state = 'running';
    this.#unused.delete(container);
  }

  /** Takes the container back, and tells its application. `cause` is an exit status other than the usual. */
  revoke(container: LiveContainer, diagnostics: string, cause?: number): void {
    const handedOut = this.takeBack([container], diagnostics, cause);
    container.application.containersEnded(handedOut, {
      exitStatus: cause ?? ExitStatus.aborted,
      diagnostics,
    });
  }

  /** Has their nodes kill them. Returns those that had been handed out, whose end the caller must record. */
  takeBack(
    containers: readonly LiveContainer[],
    diagnostics: string,
    exitStatus: number = ExitStatus.killedByResourceManager,
  ): LiveContainer[] {
    // An acquired container may have started without our having heard yet.
    const handedOut = containers.filter(({ state }) => state !== 'allocated');
    for (const { id, node } of handedOut)
      node.send({ killContainer: { containerId: id, exitStatus, diagnostics } });
    for (const container of containers) this.#remove(container);
    return handedOut;
  }

  preempt(grant: Grant): void {
    const onNode = grant.node instanceof ClusterNode ? [...grant.node.containers] : [];
    const container = onNode.find((each) => each.grant === grant);
    invariant(container, 'a grant has no container');
    this.revoke(container, 'Container preempted by scheduler', ExitStatus.preempted);
  }

  /** On its node's word. */
  noteExited(container: LiveContainer, end: ContainerEnd): void {
    this.#remove(container);
    container.application.containersEnded([container], end);
  }

  #create(grant: Grant, createdWallMs: number): void {
    const { claim, node } = grant;
    const attempt = this.#applications.get(claim.claimant)?.attempt;
    invariant(attempt !== undefined && node instanceof ClusterNode, 'a grant has no owner');
    const id = attempt.nextContainerId();
    const key = formatContainerId(id);
    const container: LiveContainer = {
      id,
      key,
      application: attempt.application,
      isMaster: attempt.state === 'SCHEDULED',
      node,
      grant,
      createdWallMs,
      state: 'allocated',
    };
    this.#add(container);
    attempt.containerGranted(container);
  }

  #add(container: LiveContainer): void {
    const { key, application, isMaster, node, grant } = container;
    node.containers.add(container);
    application.holdings.live.set(key, container);
    application.nodes.add(node);
    if (isMaster) grant.claim.claimant.masterGrant = grant;
  }

  #remove(container: LiveContainer): void {
    const { key, application, node, grant, state } = container;
    invariant(state !== 'ended', 'a container ends twice');
    container.state = 'ended';
    this.#unused.delete(container);
    node.containers.delete(container);
    application.holdings.live.delete(key);
    this.allocateSoon();
    if (state === 'allocated') {
      this.scheduler.retract(grant);
      application.attempt?.channel?.withdrawGrant(container);
    } else {
      this.scheduler.release(grant);
    }
  }
}
