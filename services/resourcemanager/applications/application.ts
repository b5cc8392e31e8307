import type { Timer } from '../../../shared/host/host.ts';
import type {
  ApplicationId,
  ApplicationSubmissionContext,
  FinalApplicationStatus,
} from '../../../shared/protocol/yarn/records.ts';
import { formatApplicationId } from '../../../shared/yarn/ids.ts';
import type { ClusterNode } from '../cluster-node.ts';
import type { Context } from '../context.ts';
import type { RequestRow } from '../scheduler/ask.ts';
import type { Claimant } from '../scheduler/claimant.ts';
import type { Queue } from '../scheduler/queue.ts';
import { allowedExpiry, allowedPriority, targetOfMove } from './admission.ts';
import { Attempt, type AttemptEnd } from './attempt.ts';
import { LogAggregation } from './log-aggregation.ts';
import { StateMachine } from './state-machine.ts';

/** FINISHING: the ApplicationMaster has given its verdict, and is left to clean up and exit. */
const TRANSITIONS = {
  SUBMITTED: ['ACCEPTED', 'FAILED'],
  ACCEPTED: ['RUNNING', 'FAILED', 'KILLED'],
  RUNNING: ['ACCEPTED', 'FINISHING', 'FAILED', 'KILLED'],
  FINISHING: ['FINISHED'],
  FINISHED: [],
  FAILED: [],
  KILLED: [],
} as const;

export type Submission = Readonly<{
  id: ApplicationId;
  user: string;
  spec: ApplicationSubmissionContext;
  /** Empty when the client runs the ApplicationMaster itself. */
  masterRequests: readonly RequestRow[];
}>;

/** A submitted application: a run of attempts, until one finishes or too many fail. */
export class Application {
  readonly key: string;
  readonly submittedWallMs: number;
  readonly attempts: Attempt[] = [];
  /** Where it has left files. */
  readonly nodes = new Set<ClusterNode>();
  readonly logs = new LogAggregation();
  queue: Queue | undefined;
  finalStatus: FinalApplicationStatus = 'APP_UNDEFINED';
  diagnostics = '';
  finishedWallMs = 0;
  priority = 0;
  /** When its lifetime ends, if it has one. */
  expiresWallMs: number | undefined;
  /** By its containers so far. */
  readonly consumed = { memoryMbSeconds: 0, vcoreSeconds: 0 };
  #lifetime: Timer | undefined;
  readonly #machine: StateMachine<keyof typeof TRANSITIONS>;
  #failures = 0;

  constructor(
    private readonly context: Context,
    readonly submission: Submission,
    /** Its place among all submissions. */
    readonly order: number,
    private readonly onOver: () => void,
  ) {
    this.key = formatApplicationId(submission.id);
    this.submittedWallMs = context.host.clock.wallMs();
    this.#machine = new StateMachine(TRANSITIONS, 'SUBMITTED', this.key, context.host.log);
  }

  get state(): keyof typeof TRANSITIONS {
    return this.#machine.state;
  }

  get isOver(): boolean {
    return this.#machine.isOver;
  }

  get attempt(): Attempt | undefined {
    return this.attempts.at(-1);
  }

  /** Its place in the scheduler. One that is over has none, so prefer this to its attempt's. */
  get claimant(): Claimant | undefined {
    return this.isOver ? undefined : this.attempt?.claimant;
  }

  moveTo(queueName: string, user: string): void {
    const leaf = targetOfMove(this.context, this, queueName, user);
    if (this.claimant === undefined || leaf === this.queue) return;
    this.queue = leaf;
    this.context.scheduler.move(this.claimant, leaf);
    this.context.containers.allocateSoon();
  }

  /** Returns the priority that it then has. */
  setPriority(wanted: number): number {
    if (this.claimant === undefined) return this.priority;
    this.priority = allowedPriority(this.context, wanted);
    this.claimant.priority = this.priority;
    return this.priority;
  }

  /** Returns the expiry that it then has, which its queue may have brought forward. */
  setExpiry(wantedWallMs: number): number {
    if (this.claimant === undefined) return wantedWallMs;
    const { clock } = this.context.host;
    this.expiresWallMs = allowedExpiry(this.context, this.claimant.queue, this.submittedWallMs, wantedWallMs);
    this.#lifetime?.cancel();
    this.#lifetime = clock.after(Math.min(this.expiresWallMs - clock.wallMs(), 2 ** 31 - 1), () =>
      this.kill('Application is killed by ResourceManager as it has exceeded the lifetime period.'),
    );
    return this.expiresWallMs;
  }

  accept(queue: Queue): void {
    this.queue = queue;
    this.#startAttempt(queue);
  }

  reject(reason: string): void {
    this.#end('FAILED', reason);
  }

  /** Once the ApplicationMaster has given its verdict, that stands. */
  kill(diagnostics: string): void {
    if (this.state === 'ACCEPTED' || this.state === 'RUNNING') this.attempt?.kill(diagnostics);
  }

  masterRegistered(): void {
    this.#machine.moveTo('RUNNING');
  }

  masterUnregistered(finalStatus: FinalApplicationStatus, diagnostics: string): void {
    this.#machine.moveTo('FINISHING');
    this.#conclude(finalStatus, diagnostics);
  }

  attemptEnded({ claimant, diagnostics }: Attempt, end: AttemptEnd): void {
    if (end.state !== 'FAILED') {
      this.#end(end.state, diagnostics);
    } else if (this.submission.spec.unmanagedAm) {
      this.#end(
        'FAILED',
        `Unmanaged application ${this.key} failed due to ${diagnostics}. Failing the application.`,
      );
    } else if (end.isOwnFault && ++this.#failures >= this.#maxAttempts) {
      this.#end(
        'FAILED',
        `Application ${this.key} failed ${this.#failures} times due to ${diagnostics}. Failing the application.`,
      );
    } else {
      this.#startAttempt(claimant.queue);
    }
  }

  get #maxAttempts(): number {
    const wanted = this.submission.spec.maxAppAttempts;
    const allowed = this.context.settings.maxAttempts;
    return wanted > 0 ? Math.min(wanted, allowed) : allowed;
  }

  #startAttempt(queue: Queue): void {
    if (this.state !== 'ACCEPTED') this.#machine.moveTo('ACCEPTED');
    const id = { applicationId: this.submission.id, attemptId: this.attempts.length + 1 };
    this.attempts.push(new Attempt(this.context, this, id, queue));
  }

  #end(state: AttemptEnd['state'], diagnostics: string): void {
    this.#machine.moveTo(state);
    if (state !== 'FINISHED') this.#conclude(`APP_${state}`, diagnostics);
    for (const node of this.nodes) node.send({ finishApplication: this.submission.id });
    this.nodes.clear();
    this.onOver();
  }

  #conclude(finalStatus: FinalApplicationStatus, diagnostics: string): void {
    this.finalStatus = finalStatus;
    this.diagnostics = diagnostics;
    this.finishedWallMs = this.context.host.clock.wallMs();
    this.context.host.log.info({ id: this.key, finalStatus, diagnostics }, 'Application concluded');
  }
}
