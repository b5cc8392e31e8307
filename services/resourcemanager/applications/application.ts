import type { Timer } from '../../../shared/host/host.ts';
import type { Encodable } from '../../../shared/protocol/schema.ts';
import {
  type ApplicationId,
  ApplicationSubmissionContext,
  type FinalApplicationStatus,
} from '../../../shared/protocol/yarn/records.ts';
import { parseApplicationId } from '../../../shared/yarn/ids.ts';
import type { ClusterNode } from '../cluster-node.ts';
import type { Context } from '../context.ts';
import type { ContainerEnd } from '../ledgers.ts';
import type { RequestRow } from '../scheduler/ask.ts';
import type { Claimant } from '../scheduler/claimant.ts';
import { NO_LABEL } from '../scheduler/partition.ts';
import type { Queue } from '../scheduler/queue.ts';
import {
  type ApplicationRecord,
  type ApplicationState,
  NONE_PREEMPTED,
  type Outcome,
  type Preempted,
} from '../state.ts';
import { allowedExpiry, allowedPriority, leafAfterRestart, targetOfMove } from './admission.ts';
import { Attempt, newAttemptRecord } from './attempt.ts';
import { Holdings, type NamedContainer } from './holdings.ts';
import { LogAggregation } from './log-aggregation.ts';
import { reasonToGiveUp } from './retries.ts';
import { noteTransition, type Transitions } from './transitions.ts';

const TRANSITIONS: Transitions<ApplicationState> = {
  SUBMITTED: ['ACCEPTED', 'FAILED'],
  ACCEPTED: ['RUNNING', 'FAILED', 'KILLED'],
  RUNNING: ['ACCEPTED', 'FINISHING', 'FAILED', 'KILLED'],
  FINISHING: ['FINISHED'],
  FINISHED: [],
  FAILED: [],
  KILLED: [],
};

/** Timers hold only 31 bits of milliseconds, and a lifetime may be longer. */
const LONGEST_TIMER_MS = 24 * 3600_000;

export type Submission = Readonly<{
  id: ApplicationId;
  user: string;
  spec: ApplicationSubmissionContext;
  /** The row for `*` first. Empty when the client runs the ApplicationMaster itself. */
  masterRequests: readonly RequestRow[];
}>;

/** A submitted application: a run of attempts, until one finishes or too many fail. */
export class Application {
  readonly key: string;
  readonly submission: Submission;
  readonly attempts: Attempt[];
  readonly holdings: Holdings;
  /** Where it has left files. */
  readonly nodes = new Set<ClusterNode>();
  /** Its place in the scheduler, until it is over. */
  claimant: Claimant | undefined;
  readonly logs: LogAggregation;
  #lifetime: Timer | undefined;

  /** Nothing happens until `accept`, `reject` or `resume`. */
  constructor(
    private readonly context: Context,
    private readonly record: ApplicationRecord,
    private readonly onOver: () => void,
  ) {
    const { key, user, spec, masterRequests, attempts } = record;
    this.key = key;
    this.submission = {
      id: parseApplicationId(key),
      user,
      spec: ApplicationSubmissionContext.decode(spec),
      masterRequests,
    };
    this.holdings = new Holdings(context, key);
    this.logs = new LogAggregation(record, () => this.#change({ hasLostLogs: true }));
    this.attempts = attempts.map((attempt, index) => new Attempt(context, this, index + 1, attempt));
  }

  get state(): ApplicationState {
    return this.record.state;
  }

  get isOver(): boolean {
    return TRANSITIONS[this.state].length === 0;
  }

  get attempt(): Attempt | undefined {
    return this.attempts.at(-1);
  }

  get queuePath(): string {
    return this.record.queuePath ?? this.submission.spec.queue;
  }

  /** That of a finished application may be gone. */
  get queue(): Queue | undefined {
    const { queuePath } = this.record;
    return queuePath === undefined ? undefined : this.context.scheduler.queues.named(queuePath)[0];
  }

  get priority(): number {
    return this.record.priority;
  }

  /** When its lifetime ends, if it has one. */
  get expiresWallMs(): number | undefined {
    return this.record.expiresWallMs;
  }

  get finalStatus(): FinalApplicationStatus {
    return this.record.finalStatus;
  }

  get diagnostics(): string {
    return this.record.diagnostics;
  }

  get submittedWallMs(): number {
    return this.record.submittedWallMs;
  }

  get finishedWallMs(): number {
    return this.record.finishedWallMs;
  }

  /** By its containers so far, in whole seconds. */
  get consumed(): Readonly<ApplicationRecord['consumed']> {
    const nowMs = this.context.host.clock.wallMs();
    let { memoryMbSeconds, vcoreSeconds } = this.record.consumed;
    for (const { grant, createdWallMs } of this.holdings.live.values()) {
      memoryMbSeconds += (grant.size.memoryMb * (nowMs - createdWallMs)) / 1000;
      vcoreSeconds += (grant.size.vcores * (nowMs - createdWallMs)) / 1000;
    }
    return { memoryMbSeconds: Math.floor(memoryMbSeconds), vcoreSeconds: Math.floor(vcoreSeconds) };
  }

  get preempted(): Preempted {
    return this.record.preempted ?? NONE_PREEMPTED;
  }

  accept(leaf: Queue): void {
    this.#enter(leaf);
    this.#startAttempt();
  }

  reject(reason: string): void {
    this.#end('FAILED', reason);
  }

  /** Takes an unfinished application up again after a restart. */
  resume(): void {
    const leaf = leafAfterRestart(this.context, this);
    if (leaf === undefined) {
      this.attempt?.abandon(
        `Application killed on recovery as it was submitted to queue ${this.queuePath} which no longer exists after restart.`,
      );
      return;
    }
    this.#enter(leaf);
    this.attempt?.start();
  }

  /** Once the ApplicationMaster has given its verdict, that stands. */
  kill(diagnostics: string): void {
    if (this.#isActive) this.attempt?.abandon(diagnostics);
  }

  moveTo(queueName: string, user: string): void {
    const leaf = targetOfMove(this.context, this, queueName, user);
    if (this.claimant === undefined || leaf === this.claimant.queue) return;
    this.#change({ queuePath: leaf.path });
    this.context.scheduler.move(this.claimant, leaf);
    this.context.containers.allocateSoon();
  }

  /** Returns the priority that it then has. */
  setPriority(wanted: number): number {
    if (this.claimant === undefined || !this.#isActive) return this.priority;
    this.#change({ priority: allowedPriority(this.context, wanted) });
    this.claimant.priority = this.priority;
    this.context.containers.allocateSoon();
    return this.priority;
  }

  /** Returns the expiry that it then has, which its queue may have brought forward. */
  setExpiry(wantedWallMs: number): number {
    if (this.claimant === undefined || !this.#isActive) return wantedWallMs;
    const expiresWallMs = allowedExpiry(
      this.context,
      this.claimant.queue,
      this.submittedWallMs,
      wantedWallMs,
    );
    this.#change({ expiresWallMs });
    this.#watchLifetime();
    return expiresWallMs;
  }

  /** For containers that were handed out. */
  containersEnded(containers: readonly NamedContainer[], end: ContainerEnd): void {
    if (containers.length === 0) return;
    const { attempt } = this;
    this.holdings.noteEnded(containers, end);
    if (containers.some(({ key }) => key === attempt?.masterContainer?.key)) attempt?.masterExited(end);
    else attempt?.channel?.announceEnd();
  }

  masterRegistered(): void {
    this.#moveTo('RUNNING');
  }

  masterUnregistered(finalStatus: FinalApplicationStatus, diagnostics: string): void {
    this.#moveTo('FINISHING');
    this.#conclude(finalStatus, diagnostics);
  }

  attemptEnded(attempt: Attempt, outcome: Outcome): void {
    const lastWords = outcome === 'FAILED' ? reasonToGiveUp(this.context, attempt) : attempt.diagnostics;
    if (lastWords !== undefined) {
      this.#end(outcome, lastWords);
      return;
    }
    if (this.submission.spec.keepContainersAcrossAttempts)
      this.holdings.dismissAllButTasks(attempt.masterContainer?.key);
    else this.holdings.dismissAll();
    this.#startAttempt();
  }

  get #isActive(): boolean {
    return this.state === 'ACCEPTED' || this.state === 'RUNNING';
  }

  #enter(leaf: Queue): void {
    const { scheduler, containers } = this.context;
    const { user, order, priority, masterRequests, queuePath } = this.record;
    if (leaf.path !== queuePath) this.#change({ queuePath: leaf.path });
    this.claimant = scheduler.addClaimant(leaf, {
      user,
      order,
      priority,
      masterSize: masterRequests[0]?.size ?? scheduler.minimum,
      unmanaged: masterRequests.length === 0,
      masterPartition: scheduler.partition(masterRequests[0]?.label ?? NO_LABEL),
    });
    containers.deliverTo(this.claimant, this);
    this.#watchLifetime();
  }

  #watchLifetime(): void {
    const { clock } = this.context.host;
    const { expiresWallMs } = this;
    this.#lifetime?.cancel();
    if (expiresWallMs === undefined) return;
    const leftMs = Math.max(expiresWallMs - clock.wallMs(), 0);
    this.#lifetime = clock.after(Math.min(leftMs, LONGEST_TIMER_MS), () => {
      if (clock.wallMs() < expiresWallMs) this.#watchLifetime();
      else this.kill('Application is killed by ResourceManager as it has exceeded the lifetime period.');
    });
  }

  #startAttempt(): void {
    const { host, journal } = this.context;
    if (this.state !== 'ACCEPTED') this.#moveTo('ACCEPTED');
    const record = newAttemptRecord(host.clock.wallMs());
    journal.commit({ kind: 'attemptStarted', key: this.key, attempt: record });
    const attempt = new Attempt(this.context, this, this.attempts.length + 1, record);
    this.attempts.push(attempt);
    attempt.start();
  }

  #end(outcome: Outcome, diagnostics: string): void {
    const { scheduler, containers } = this.context;
    this.#moveTo(outcome, {
      spec: ApplicationSubmissionContext.encode(withoutLaunchSecrets(this.submission.spec)),
    });
    if (outcome !== 'FINISHED') this.#conclude(`APP_${outcome}`, diagnostics);
    this.#lifetime?.cancel();
    this.holdings.dismissAll();
    if (this.claimant !== undefined) scheduler.removeClaimant(this.claimant);
    this.claimant = undefined;
    containers.allocateSoon();
    for (const node of this.nodes) node.send({ finishApplication: this.submission.id });
    this.nodes.clear();
    this.onOver();
  }

  #conclude(finalStatus: FinalApplicationStatus, diagnostics: string): void {
    const { host } = this.context;
    this.#change({ finalStatus, diagnostics, finishedWallMs: host.clock.wallMs() });
    host.log.info({ id: this.key, finalStatus, diagnostics }, 'Application concluded');
  }

  #moveTo(state: ApplicationState, change: Partial<ApplicationRecord> = {}): void {
    noteTransition(this.context.host.log, TRANSITIONS, this, state);
    this.#change({ ...change, state });
  }

  #change(change: Partial<ApplicationRecord>): void {
    this.context.journal.commit({ kind: 'applicationChanged', key: this.key, change });
  }
}

/** A finished application stays listed for long, and has no more use for its credentials and environment. */
function withoutLaunchSecrets(
  spec: ApplicationSubmissionContext,
): Encodable<typeof ApplicationSubmissionContext> {
  return { ...spec, amContainerSpec: { acls: spec.amContainerSpec?.acls } };
}
