import { IdleTimer } from '../../../shared/host/time.ts';
import type { Request } from '../../../shared/protocol/protocol.ts';
import type { ApplicationMasterProtocol } from '../../../shared/protocol/yarn/application-master.ts';
import {
  ApplicationMasterNotRegisteredException,
  InvalidApplicationMasterRequestException,
} from '../../../shared/protocol/yarn/exceptions.ts';
import {
  type ApplicationAttemptId,
  type ContainerId,
  type ContainerStatus,
  ExitStatus,
} from '../../../shared/protocol/yarn/records.ts';
import { formatAttemptId } from '../../../shared/yarn/ids.ts';
import type { ClusterNode } from '../cluster-node.ts';
import type { LiveContainer } from '../containers.ts';
import type { Context } from '../context.ts';
import type { Claimant } from '../scheduler/claimant.ts';
import type { Queue } from '../scheduler/queue.ts';
import type { Application } from './application.ts';
import { launchMaster } from './launch.ts';
import { MasterChannel } from './master-channel.ts';
import { StateMachine } from './state-machine.ts';

/** SCHEDULED waits for the ApplicationMaster's container, LAUNCHED for it to register, FINISHING for it to exit. */
const TRANSITIONS = {
  SCHEDULED: ['LAUNCHED', 'FAILED', 'KILLED'],
  LAUNCHED: ['RUNNING', 'FAILED', 'KILLED'],
  RUNNING: ['FINISHING', 'FAILED', 'KILLED'],
  FINISHING: ['FINISHED'],
  FINISHED: [],
  FAILED: [],
  KILLED: [],
} as const;

/** An ApplicationMaster that ends in one of these ways does not use up an attempt. */
const BLAMELESS_EXITS: readonly number[] = [
  ExitStatus.aborted,
  ExitStatus.disksFailed,
  ExitStatus.preempted,
  ExitStatus.killedByResourceManager,
];

export type AttemptEnd = Readonly<
  { state: 'FINISHED' | 'KILLED' } | { state: 'FAILED'; isOwnFault: boolean }
>;

type MasterAddress = Request<typeof ApplicationMasterProtocol, 'registerApplicationMaster'>;
type Verdict = Request<typeof ApplicationMasterProtocol, 'finishApplicationMaster'>;

/** One life of an application's ApplicationMaster, with the containers that it holds. */
export class Attempt {
  readonly key: string;
  readonly claimant: Claimant;
  readonly containers = new Set<LiveContainer>();
  readonly startedWallMs: number;
  masterContainerId: ContainerId | undefined;
  master: MasterAddress = { host: 'N/A', rpcPort: -1, trackingUrl: '' };
  progress = 0;
  diagnostics = '';
  launchedWallMs = 0;
  finishedWallMs = 0;
  readonly #machine: StateMachine<keyof typeof TRANSITIONS>;
  readonly #nodes = new Set<ClusterNode>();
  #channel: MasterChannel | undefined;
  #silence: IdleTimer | undefined;
  #containersGranted = 0;

  constructor(
    private readonly context: Context,
    readonly application: Application,
    readonly id: ApplicationAttemptId,
    queue: Queue,
  ) {
    const { host, scheduler, containers } = context;
    const { user, spec, masterRequests } = application.submission;
    this.key = formatAttemptId(id);
    this.startedWallMs = host.clock.wallMs();
    this.#machine = new StateMachine(TRANSITIONS, 'SCHEDULED', this.key, host.log);
    this.claimant = scheduler.addClaimant(queue, {
      user,
      order: application.order,
      priority: application.priority,
      masterSize: masterRequests[0]?.size ?? scheduler.minimum,
      masterPartition: scheduler.unlabelled,
    });
    scheduler.request(this.claimant, masterRequests);
    containers.deliverTo(this);
    containers.allocateSoon();
    if (spec.unmanagedAm) this.#awaitMaster();
  }

  get state(): keyof typeof TRANSITIONS {
    return this.#machine.state;
  }

  get isOver(): boolean {
    return this.#machine.isOver;
  }

  register(master: MasterAddress): void {
    if (this.state !== 'LAUNCHED') {
      throw InvalidApplicationMasterRequestException(
        `Application Master is already registered : ${this.application.key}`,
      );
    }
    this.#machine.moveTo('RUNNING');
    this.master = master;
    this.#channel = new MasterChannel(this.context, this);
    this.#silence?.touch();
    this.application.masterRegistered();
  }

  /** For a call from the ApplicationMaster, which also shows that it lives. */
  hearFromMaster(): MasterChannel {
    if (this.#channel === undefined) {
      throw ApplicationMasterNotRegisteredException(
        `AM is not registered for known application attempt: ${this.key}`,
      );
    }
    // One that lingers after its verdict is not kept alive by calling.
    if (this.state === 'RUNNING') this.#silence?.touch();
    return this.#channel;
  }

  unregister({ finalStatus = 'APP_UNDEFINED', diagnostics, trackingUrl }: Verdict): void {
    if (this.state === 'FINISHING') return;
    this.hearFromMaster().answerHeldCall();
    this.#machine.moveTo('FINISHING');
    this.master = { ...this.master, trackingUrl };
    this.progress = 1;
    this.diagnostics = diagnostics;
    this.context.scheduler.withdrawAsks(this.claimant);
    this.application.masterUnregistered(finalStatus, diagnostics);
    if (this.application.submission.spec.unmanagedAm) this.#end({ state: 'FINISHED' }, diagnostics);
  }

  kill(diagnostics: string): void {
    this.#end({ state: 'KILLED' }, diagnostics);
  }

  /** On a user's word. It counts against the application's attempts. */
  fail(): void {
    if (!this.isOver && this.state !== 'FINISHING') this.#masterGone('Attempt failed by user.', true);
  }

  nextContainerId(): ContainerId {
    return { appAttemptId: this.id, id: ++this.#containersGranted };
  }

  containerGranted(container: LiveContainer): void {
    const { node } = container;
    this.containers.add(container);
    this.#nodes.add(node);
    node.attempts.add(this);
    this.application.nodes.add(node);
    if (this.state === 'SCHEDULED') {
      this.masterContainerId = container.id;
      this.claimant.masterGrant = container.grant;
      this.#awaitMaster();
      launchMaster(this.context, container);
    } else {
      this.#channel?.announceGrant(container);
    }
  }

  /** It ended before the ApplicationMaster heard of it, and its ask is outstanding again. */
  containerRetracted(container: LiveContainer): void {
    this.containers.delete(container);
    this.#channel?.withdrawGrant(container);
  }

  containerEnded(container: LiveContainer, status: ContainerStatus): void {
    this.containers.delete(container);
    if (this.isOver) return;
    if (container.id !== this.masterContainerId) {
      this.#channel?.announceEnd(status);
      return;
    }
    const { exitStatus, diagnostics } = status;
    this.#masterGone(
      `AM Container for ${this.key} exited with  exitCode: ${exitStatus}\nFailing this attempt.Diagnostics: ${diagnostics}`,
      !BLAMELESS_EXITS.includes(exitStatus),
    );
  }

  nodeLost(node: ClusterNode): void {
    this.#nodes.delete(node);
    this.application.nodes.delete(node);
    this.#channel?.announceLoss(node);
  }

  #awaitMaster(): void {
    const { host, settings } = this.context;
    this.#machine.moveTo('LAUNCHED');
    this.launchedWallMs = host.clock.wallMs();
    this.#silence = new IdleTimer(host.clock, settings.masterExpiryMs, () =>
      this.#masterGone(`ApplicationMaster for attempt ${this.key} timed out`, true),
    );
  }

  #masterGone(diagnostics: string, isOwnFault: boolean): void {
    if (this.state === 'FINISHING') this.#end({ state: 'FINISHED' }, this.diagnostics);
    else this.#end({ state: 'FAILED', isOwnFault }, diagnostics);
  }

  #end(end: AttemptEnd, diagnostics: string): void {
    const { host, scheduler, containers } = this.context;
    this.#machine.moveTo(end.state);
    this.diagnostics = diagnostics;
    this.finishedWallMs = host.clock.wallMs();
    this.#silence?.cancel();
    for (const container of this.containers)
      containers.revoke(container, 'Container of a completed application');
    for (const node of this.#nodes) node.attempts.delete(this);
    this.#nodes.clear();
    scheduler.removeClaimant(this.claimant);
    containers.allocateSoon();
    this.#channel?.answerHeldCall();
    this.#channel = undefined;
    this.application.attemptEnded(this, end);
  }
}
