import { UnsupportedOperationException } from '../../../shared/protocol/exceptions.ts';
import {
  ApplicationAttemptNotFoundException,
  ApplicationNotFoundException,
  present,
} from '../../../shared/protocol/yarn/exceptions.ts';
import type {
  ApplicationAttemptId,
  ApplicationId,
  ApplicationSubmissionContext,
} from '../../../shared/protocol/yarn/records.ts';
import { decodeCredentials } from '../../../shared/yarn/credentials.ts';
import { applicationOf, formatApplicationId, formatAttemptId } from '../../../shared/yarn/ids.ts';
import { accessDenied } from '../access.ts';
import type { Context } from '../context.ts';
import { masterRequests } from '../requests.ts';
import { Application } from './application.ts';
import type { Attempt } from './attempt.ts';

/** Every unfinished application, and the latest finished ones. */
export class Applications {
  readonly #byKey = new Map<string, Application>();
  /** The oldest first. */
  readonly #finishedKeys: string[] = [];
  #idsIssued = 0;
  #submissions = 0;

  constructor(private readonly context: Context) {}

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

  /** As in Hadoop, a malformed submission throws, while one that its queue refuses is listed as FAILED. */
  submit(spec: ApplicationSubmissionContext, user: string): void {
    const id = present(spec.applicationId, 'an application id');
    if (this.find(id) !== undefined) return;
    const submission = {
      id,
      user,
      spec,
      masterRequests: spec.unmanagedAm ? [] : masterRequests(spec, this.context.settings),
    };
    if (!spec.unmanagedAm) checkLaunchable(spec);
    const application = new Application(this.context, submission, ++this.#submissions, () =>
      this.#retire(application),
    );
    this.#byKey.set(application.key, application);
    this.#enqueue(application);
  }

  #enqueue(application: Application): void {
    const { scheduler } = this.context;
    const { user, spec } = application.submission;
    const applicant = { user, groups: [], queue: spec.queue, applicationName: spec.applicationName };
    const routing = scheduler.policy.route(applicant, scheduler.queues);
    if ('refusal' in routing) {
      application.reject(`Application ${application.key} submitted by user ${user} ${routing.refusal}`);
      return;
    }
    const refusal = scheduler.policy.refusal(routing.leaf, user);
    if (refusal === undefined) application.accept(routing.leaf);
    else application.reject(`${refusal}. Cannot accept submission of application: ${application.key}`);
  }

  #retire({ key }: Application): void {
    const excess = this.#finishedKeys.push(key) - this.context.settings.maxCompletedApplications;
    for (const oldest of this.#finishedKeys.splice(0, excess)) this.#byKey.delete(oldest);
  }
}

/** Finds now, while there is a client to tell, what would otherwise fail at launch. */
function checkLaunchable({
  amContainerSpec,
  keepContainersAcrossAttempts,
}: ApplicationSubmissionContext): void {
  decodeCredentials(present(amContainerSpec, "the ApplicationMaster's launch context").tokens);
  if (keepContainersAcrossAttempts) {
    throw UnsupportedOperationException('keepContainersAcrossApplicationAttempts is not supported');
  }
}
