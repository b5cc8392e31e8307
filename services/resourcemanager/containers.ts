import type { Clock, Timer } from '../../shared/host/host.ts';
import { type ContainerId, ExitStatus } from '../../shared/protocol/yarn/records.ts';
import { invariant } from '../../shared/util/errors.ts';
import { formatContainerId } from '../../shared/yarn/ids.ts';
import type { Attempt } from './applications/attempt.ts';
import { ClusterNode } from './cluster-node.ts';
import { Preemptor } from './preemption/preemptor.ts';
import type { Claimant, Grant } from './scheduler/claimant.ts';
import type { Scheduler } from './scheduler/scheduler.ts';

/** Other daemons may share the event loop, so a large allocation is made in slices. */
const GRANTS_PER_SLICE = 1000;

export type LiveContainer = {
  readonly id: ContainerId;
  /** The id as text. */
  readonly key: string;
  readonly attempt: Attempt;
  readonly node: ClusterNode;
  readonly grant: Grant;
  readonly createdWallMs: number;
  /** `allocated` until its token is handed out, and then `acquired` until its node reports it. */
  state: 'allocated' | 'acquired' | 'running' | 'ended';
  expiry?: Timer;
};

/** Runs the scheduler when something has changed, and follows each container from its grant to its end. */
export class Containers {
  readonly preemptor: Preemptor;
  readonly #byKey = new Map<string, LiveContainer>();
  readonly #attempts = new WeakMap<Claimant, Attempt>();
  #allocationDue = false;
  #retry: Timer | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly scheduler: Scheduler,
    private readonly unusedExpiryMs: number,
  ) {
    this.preemptor = new Preemptor(clock, scheduler, this);
  }

  find(id: ContainerId): LiveContainer | undefined {
    return this.#byKey.get(formatContainerId(id));
  }

  /** From now on the attempt hears of the containers that its claimant is granted. */
  deliverTo(attempt: Attempt): void {
    this.#attempts.set(attempt.claimant, attempt);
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
    this.#retry?.cancel();
    const nowMs = this.clock.monotonicMs();
    const { grants, retryAtMs } = this.scheduler.allocate(nowMs, GRANTS_PER_SLICE);
    for (const grant of grants) this.#create(grant);
    this.preemptor.noteAllocation();
    if (retryAtMs <= nowMs) this.allocateSoon();
    else if (Number.isFinite(retryAtMs))
      this.#retry = this.clock.after(Math.ceil(retryAtMs - nowMs), () => this.allocateSoon());
  }

  noteAcquired(container: LiveContainer): void {
    container.state = 'acquired';
    container.expiry = this.clock.after(this.unusedExpiryMs, () =>
      this.revoke(container, 'Container expired since it was unused'),
    );
  }

  noteStarted(container: LiveContainer): void {
    container.state = 'running';
    container.expiry?.cancel();
  }

  /** Takes the container back, and has its node kill it. `cause` is an exit status other than the usual. */
  revoke(container: LiveContainer, diagnostics: string, cause?: number): void {
    // An acquired container may have started without our having heard yet.
    if (container.state !== 'allocated') {
      const exitStatus = cause ?? ExitStatus.killedByResourceManager;
      container.node.send({ killContainer: { containerId: container.id, exitStatus, diagnostics } });
    }
    this.end(container, cause ?? ExitStatus.aborted, diagnostics);
  }

  preempt(grant: Grant): void {
    const onNode = grant.node instanceof ClusterNode ? [...grant.node.containers] : [];
    const container = onNode.find((each) => each.grant === grant);
    invariant(container, 'a grant has no container');
    this.revoke(container, 'Container preempted by scheduler', ExitStatus.preempted);
  }

  end(container: LiveContainer, exitStatus: number, diagnostics: string): void {
    const { id, key, attempt, node, grant, state } = container;
    invariant(state !== 'ended', 'a container ends twice');
    container.state = 'ended';
    container.expiry?.cancel();
    this.#byKey.delete(key);
    node.containers.delete(container);
    this.allocateSoon();
    if (state === 'allocated') {
      this.scheduler.retract(grant);
      attempt.containerRetracted(container);
    } else {
      this.scheduler.release(grant);
      attempt.containerEnded(container, { containerId: id, state: 'C_COMPLETE', exitStatus, diagnostics });
    }
  }

  #create(grant: Grant): void {
    const { claim, node } = grant;
    const attempt = this.#attempts.get(claim.claimant);
    invariant(attempt !== undefined && node instanceof ClusterNode, 'a grant has no owner');
    const id = attempt.nextContainerId();
    const key = formatContainerId(id);
    const container: LiveContainer = {
      id,
      key,
      attempt,
      node,
      grant,
      createdWallMs: this.clock.wallMs(),
      state: 'allocated',
    };
    this.#byKey.set(key, container);
    node.containers.add(container);
    attempt.containerGranted(container);
  }
}
