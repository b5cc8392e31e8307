import { IdleTimer } from '../../../shared/host/time.ts';
import type { Request } from '../../../shared/protocol/protocol.ts';
import type { ApplicationMasterProtocol } from '../../../shared/protocol/yarn/application-master.ts';
import {
  ApplicationMasterNotRegisteredException,
  InvalidApplicationMasterRequestException,
} from '../../../shared/protocol/yarn/exceptions.ts';
import type { ApplicationAttemptId, ContainerId } from '../../../shared/protocol/yarn/records.ts';
import { invariant } from '../../../shared/util/errors.ts';
import { CONTAINERS_PER_EPOCH, formatAttemptId } from '../../../shared/yarn/ids.ts';
import type { LiveContainer } from '../containers.ts';
import type { Context } from '../context.ts';
import type { ContainerEnd } from '../ledgers.ts';
import type { Claimant } from '../scheduler/claimant.ts';
import type { AttemptRecord, AttemptState, MasterAddress, MasterContainer, Outcome } from '../state.ts';
import type { Application } from './application.ts';
import type { NamedContainer } from './holdings.ts';
import { launchMaster } from './launch.ts';
import { MasterChannel } from './master-channel.ts';
import { hostsToAvoid } from './retries.ts';
import { noteTransition, type Transitions } from './transitions.ts';

const TRANSITIONS: Transitions<AttemptState> = {
  SCHEDULED: ['LAUNCHED', 'FAILED', 'KILLED'],
  LAUNCHED: ['SCHEDULED', 'RUNNING', 'FAILED', 'KILLED'],
  RUNNING: ['FINISHING', 'FAILED', 'KILLED'],
  FINISHING: ['FINISHED'],
  FINISHED: [],
  FAILED: [],
  KILLED: [],
};

/** With more, a container's number would no longer be an exact JavaScript number. */
const CONTAINER_EPOCHS = 2 ** 53 / CONTAINERS_PER_EPOCH;

type Verdict = Request<typeof ApplicationMasterProtocol, 'finishApplicationMaster'>;

export function newAttemptRecord(startedWallMs: number): AttemptRecord {
  const master = { host: 'N/A', rpcPort: -1, trackingUrl: '' };
  return { state: 'SCHEDULED', master, diagnostics: '', startedWallMs, launchedWallMs: 0, finishedWallMs: 0 };
}

/** One life of an application's ApplicationMaster. */
export class Attempt {
  readonly id: ApplicationAttemptId;
  readonly key: string;
  /** While its ApplicationMaster is registered with this run of the ResourceManager. */
  channel: MasterChannel | undefined;
  #silence: IdleTimer | undefined;
  #containersGranted = 0;
  #progress = 0;

  constructor(
    private readonly context: Context,
    readonly application: Application,
    attemptId: number,
    private readonly record: AttemptRecord,
  ) {
    this.id = { applicationId: application.submission.id, attemptId };
    this.key = formatAttemptId(this.id);
  }

  get state(): AttemptState {
    return this.record.state;
  }

  get isOver(): boolean {
    return TRANSITIONS[this.state].length === 0;
  }

  get containers(): Iterable<LiveContainer> {
    return this.isOver ? [] : this.application.holdings.live.values();
  }

  get master(): MasterAddress {
    return this.record.master;
  }

  get masterContainer(): MasterContainer | undefined {
    return this.record.masterContainer;
  }

  get masterContainerId(): ContainerId | undefined {
    return this.masterContainer?.id;
  }

  get exitStatus(): number | undefined {
    return this.record.exitStatus;
  }

  get progress(): number {
    return this.#hasVerdict ? 1 : this.#progress;
  }

  get diagnostics(): string {
    return this.record.diagnostics;
  }

  get startedWallMs(): number {
    return this.record.startedWallMs;
  }

  get launchedWallMs(): number {
    return this.record.launchedWallMs;
  }

  get finishedWallMs(): number {
    return this.record.finishedWallMs;
  }

  /** Goes on from its stored state, whether it is new or the ResourceManager has restarted. */
  start(): void {
    if (this.state !== 'SCHEDULED') this.#watchMaster();
    else if (this.application.submission.spec.unmanagedAm) this.#launched();
    else this.#askForMaster();
    this.context.containers.allocateSoon();
  }

  register({ host, rpcPort, trackingUrl }: MasterAddress): MasterChannel {
    const { application } = this;
    const { unmanagedAm, keepContainersAcrossAttempts } = application.submission.spec;
    // An unmanaged ApplicationMaster has no second attempt in which to take its containers over.
    if (this.channel !== undefined && !(unmanagedAm && keepContainersAcrossAttempts)) {
      throw InvalidApplicationMasterRequestException(
        `Application Master is already registered : ${application.key}`,
      );
    }
    if (this.state === 'LAUNCHED') {
      this.#moveTo('RUNNING');
      application.masterRegistered();
    }
    if (this.state === 'RUNNING') this.#change({ master: { host, rpcPort, trackingUrl } });
    this.channel?.close();
    this.channel = new MasterChannel(this.context, this, this.#claimant);
    return this.hearFromMaster();
  }

  /** For a call from the ApplicationMaster, which also shows that it lives. */
  hearFromMaster(): MasterChannel {
    if (this.channel === undefined) {
      throw ApplicationMasterNotRegisteredException(
        `AM is not registered for known application attempt: ${this.key} or RM had restarted after AM registered. AM should re-register.`,
      );
    }
    // One that lingers after its verdict is not kept alive by calling.
    if (this.state === 'RUNNING') this.#silence?.touch();
    return this.channel;
  }

  noteProgress(progress: number, trackingUrl: string | undefined): void {
    this.#progress = Math.min(Math.max(progress || 0, 0), 1);
    if (trackingUrl && trackingUrl !== this.master.trackingUrl)
      this.#change({ master: { ...this.master, trackingUrl } });
  }

  unregister({ finalStatus = 'APP_UNDEFINED', diagnostics, trackingUrl }: Verdict): void {
    if (this.#hasVerdict) return;
    this.hearFromMaster().answerHeldCall();
    this.#moveTo('FINISHING', {
      master: { ...this.master, trackingUrl },
      diagnostics: this.#bounded(diagnostics),
    });
    this.context.scheduler.withdrawAsks(this.#claimant);
    this.application.masterUnregistered(finalStatus, this.diagnostics);
    if (this.application.submission.spec.unmanagedAm) this.#end('FINISHED', diagnostics);
  }

  /** Ends it as KILLED, unless it has given its verdict. */
  abandon(diagnostics: string): void {
    this.#end('KILLED', diagnostics);
  }

  /** On a user's word. It counts against the application's attempts. */
  fail(): void {
    if (!this.isOver && !this.#hasVerdict) this.#end('FAILED', 'Attempt failed by user.');
  }

  nextContainerId(): ContainerId {
    const restarts = (this.context.journal.epoch - 1) % CONTAINER_EPOCHS;
    return { appAttemptId: this.id, id: restarts * CONTAINERS_PER_EPOCH + ++this.#containersGranted };
  }

  containerGranted(container: LiveContainer): void {
    if (container.isMaster) {
      this.#clearBlacklist();
      this.#launched(launchMaster(this.context, this, container));
    } else {
      this.channel?.announceGrant(container);
    }
  }

  masterExited({ exitStatus, diagnostics }: ContainerEnd): void {
    if (this.isOver) return;
    const story = `AM Container for ${this.key} exited with  exitCode: ${exitStatus}\nFailing this attempt.Diagnostics: ${diagnostics}`;
    this.#end('FAILED', story, exitStatus);
  }

  /** The ResourceManager went down before the order to launch had left it. That costs no attempt. */
  launchWasLost(master: NamedContainer, end: ContainerEnd): void {
    this.application.holdings.noteEnded([master], end);
    this.application.holdings.forget([master.key]);
    this.#silence?.cancel();
    this.#moveTo('SCHEDULED', { masterContainer: undefined });
    this.start();
  }

  get #hasVerdict(): boolean {
    return this.state === 'FINISHING' || this.state === 'FINISHED';
  }

  get #claimant(): Claimant {
    const { claimant } = this.application;
    invariant(claimant !== undefined, `${this.key} is in no queue`);
    return claimant;
  }

  /** The claimant is the application's, so it may still have the last attempt's asks and blacklist. */
  #askForMaster(): void {
    const { scheduler } = this.context;
    const claimant = this.#claimant;
    claimant.masterGrant = undefined;
    scheduler.withdrawAsks(claimant);
    this.#clearBlacklist();
    scheduler.updateBlacklist(claimant, hostsToAvoid(this.context, this.application), []);
    scheduler.request(claimant, this.application.submission.masterRequests);
  }

  #clearBlacklist(): void {
    this.context.scheduler.updateBlacklist(this.#claimant, [], [...this.#claimant.blacklist]);
  }

  #launched(masterContainer?: MasterContainer): void {
    this.#moveTo('LAUNCHED', { masterContainer, launchedWallMs: this.context.host.clock.wallMs() });
    this.#watchMaster();
  }

  #watchMaster(): void {
    const { host, settings } = this.context;
    this.#silence = new IdleTimer(host.clock, settings.masterExpiryMs, () =>
      this.#end('FAILED', `ApplicationMaster for attempt ${this.key} timed out`),
    );
  }

  /** A verdict stands, whatever then becomes of the ApplicationMaster. */
  #end(proposed: Outcome, diagnostics: string, exitStatus?: number): void {
    const outcome = this.#hasVerdict ? 'FINISHED' : proposed;
    this.#moveTo(outcome, {
      diagnostics: this.#hasVerdict ? this.diagnostics : this.#bounded(diagnostics),
      exitStatus,
      finishedWallMs: this.context.host.clock.wallMs(),
    });
    this.#silence?.cancel();
    this.application.attemptEnded(this, outcome);
    this.channel?.close();
    this.channel = undefined;
  }

  /** The end of a long text is what tells the cause. */
  #bounded(diagnostics: string): string {
    const limit = this.context.settings.diagnosticsLimitKc * 1024;
    if (diagnostics.length <= limit) return diagnostics;
    return `Diagnostic messages truncated, showing last ${limit} chars out of ${diagnostics.length}:\n...${diagnostics.slice(-limit)}`;
  }

  #moveTo(state: AttemptState, change: Partial<AttemptRecord> = {}): void {
    noteTransition(this.context.host.log, TRANSITIONS, this, state);
    this.#change({ ...change, state });
  }

  #change(change: Partial<AttemptRecord>): void {
    this.context.journal.commit({ kind: 'attemptChanged', key: this.application.key, change });
  }
}
