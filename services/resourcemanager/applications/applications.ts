import {
  ApplicationAttemptNotFoundException,
  ApplicationNotFoundException,
  present,
} from '../../../shared/protocol/yarn/exceptions.ts';
import {
  type ApplicationAttemptId,
  type ApplicationId,
  ApplicationSubmissionContext,
  type ContainerId,
} from '../../../shared/protocol/yarn/records.ts';
import {
  applicationOf,
  formatApplicationId,
  formatAttemptId,
  formatContainerId,
  parseApplicationId,
} from '../../../shared/yarn/ids.ts';
import { accessDenied } from '../access.ts';
import type { LiveContainer } from '../containers.ts';
import type { Context } from '../context.ts';
import type { ApplicationRecord, ApplicationState } from '../state.ts';
import { admit } from './admission.ts';
import { Application } from './application.ts';
import type { Attempt } from './attempt.ts';

/** Every unfinished application, and the latest finished ones. */
export class Applications {
  /** Since this start: how many have ended in each state, those that are forgotten included. */
  readonly ended = new Map<ApplicationState, number>();
  readonly #byKey = new Map<string, Application>();
  /** The oldest first. */
  readonly #finishedKeys: string[] = [];
  #idsIssued = 0;
  #lastOrder = 0;

  constructor(private readonly context: Context) {
    const stored = [...context.state.applications.rows.values()];
    for (const record of stored.sort((a, b) => a.order - b.order)) this.#add(record);
  }

  newId(): ApplicationId {
    return { clusterTimestamp: this.context.epoch, id: ++this.#idsIssued };
  }

  all(): Application[] {
    return [...this.#byKey.values()];
  }

  find(id: ApplicationId): Application | undefined {
    return this.#byKey.get(formatApplicationId(id));
  }

  get(id: ApplicationId): Application {
    const application = this.find(id);
    if (application !== undefined) return application;
    throw ApplicationNotFoundException(
      `Application with id '${formatApplicationId(id)}' doesn't exist in RM. Please check that the job submission was successful.`,
    );
  }

  findContainer(id: ContainerId): LiveContainer | undefined {
    return this.find(applicationOf(id))?.holdings.live.get(formatContainerId(id));
  }

  /** For a kill, a move, or any other change. */
  getToModify(id: ApplicationId, user: string): Application {
    const application = this.get(id);
    if (this.context.access.mayModify(user, application)) return application;
    throw accessDenied(`User ${user} cannot perform operation MODIFY_APP on ${application.key}`);
  }

  /** Throws what tells an ApplicationMaster to shut down. */
  getAttempt(id: ApplicationAttemptId): Attempt {
    const attempt = this.find(applicationOf(id))?.attempts[id.attemptId - 1];
    if (attempt !== undefined) return attempt;
    throw ApplicationAttemptNotFoundException(
      `ApplicationAttempt with id '${formatAttemptId(id)}' doesn't exist in RM.`,
    );
  }

  /** A repeated submission does nothing. */
  submit(spec: ApplicationSubmissionContext, user: string): void {
    const { host, journal } = this.context;
    const key = formatApplicationId(checkedId(spec));
    if (this.#byKey.has(key)) return;
    const admission = admit(this.context, key, spec, user);
    const { masterRequests, priority, lifetimeMs } = admission;
    const submittedWallMs = host.clock.wallMs();
    const record: ApplicationRecord = {
      key,
      order: this.#lastOrder + 1,
      user,
      spec: ApplicationSubmissionContext.encode(spec),
      masterRequests,
      state: 'SUBMITTED',
      priority,
      expiresWallMs: lifetimeMs && submittedWallMs + lifetimeMs,
      finalStatus: 'APP_UNDEFINED',
      diagnostics: '',
      submittedWallMs,
      finishedWallMs: 0,
      consumed: { memoryMbSeconds: 0, vcoreSeconds: 0 },
      attempts: [],
    };
    journal.commit({ kind: 'applicationSubmitted', application: record });
    const application = this.#add(record);
    if ('leaf' in admission) application.accept(admission.leaf);
    else application.reject(admission.refusal);
  }

  /** Sets the stored applications going again. */
  resume(): void {
    const stored = this.all();
    const finished = stored
      .filter(({ isOver }) => isOver)
      .sort((a, b) => a.finishedWallMs - b.finishedWallMs);
    for (const application of finished) this.#retire(application);
    for (const application of stored) if (!application.isOver) application.resume();
  }

  #add(record: ApplicationRecord): Application {
    const application: Application = new Application(this.context, record, () => this.#retire(application));
    this.#byKey.set(record.key, application);
    this.#lastOrder = record.order;
    return application;
  }

  #retire({ key, state }: Application): void {
    this.ended.set(state, (this.ended.get(state) ?? 0) + 1);
    const { journal, settings } = this.context;
    const excess = this.#finishedKeys.push(key) - settings.maxCompletedApplications;
    for (const oldest of this.#finishedKeys.splice(0, excess)) {
      this.#byKey.delete(oldest);
      journal.commit({ kind: 'applicationForgotten', key: oldest });
    }
  }
}

/** An id that could not be read back from its text must not reach the journal. */
function checkedId({ applicationId }: ApplicationSubmissionContext): ApplicationId {
  return parseApplicationId(formatApplicationId(present(applicationId, 'an application id')));
}
