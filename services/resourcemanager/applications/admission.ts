// What a queue makes of an application: at submission, and when a user asks for a change.

import { present, YarnException } from '../../../shared/protocol/yarn/exceptions.ts';
import type { ApplicationSubmissionContext } from '../../../shared/protocol/yarn/records.ts';
import { decodeCredentials } from '../../../shared/yarn/credentials.ts';
import { formatExpiry } from '../../../shared/yarn/expiry.ts';
import { accessDenied } from '../access.ts';
import type { Context } from '../context.ts';
import { masterRequests } from '../requests.ts';
import type { RequestRow } from '../scheduler/ask.ts';
import { NO_LABEL } from '../scheduler/partition.ts';
import type { Applicant, Routing } from '../scheduler/policy.ts';
import type { Queue } from '../scheduler/queue.ts';
import type { Application, Submission } from './application.ts';

/** A thousand years. Any expiry must be a date that can be printed. */
const LONGEST_LIFETIME_SECONDS = 1000 * 365 * 24 * 3600;

/** The terms on which an application is listed. One with a `refusal` is listed as FAILED. */
export type Admission = Routing &
  Readonly<{ masterRequests: RequestRow[]; priority: number; lifetimeMs?: number }>;

/** As in Hadoop, a submission that is malformed or forbidden throws, while one that its queue refuses does not. */
export function admit(
  context: Context,
  key: string,
  spec: ApplicationSubmissionContext,
  user: string,
): Admission {
  const { scheduler, access } = context;
  const wantedLifetimeMs = requestedLifetimeMs(spec);
  // Finds now, while there is a client to tell, what would otherwise fail at launch.
  if (!spec.unmanagedAm)
    decodeCredentials(present(spec.amContainerSpec, "the ApplicationMaster's launch context").tokens);
  const routing = route(context, { user, spec }, { queue: spec.queue });
  const leaf = 'leaf' in routing ? routing.leaf : undefined;
  const requests = spec.unmanagedAm ? [] : masterRequests(context, { spec, leaf });
  const refused = (refusal: string): Admission => ({ refusal, masterRequests: requests, priority: 0 });
  if ('refusal' in routing) return refused(`Application ${key} submitted by user ${user} ${routing.refusal}`);

  if (!access.maySubmit(user, routing.leaf))
    throw accessDenied(`User ${user} does not have permission to submit ${key} to queue ${spec.queue}`);
  const refusal = scheduler.policy.refusal(routing.leaf, user);
  if (refusal !== undefined) return refused(`${refusal}. Cannot accept submission of application: ${key}`);

  const { defaultPriority, defaultLifetimeMs, maximumLifetimeMs } = scheduler.policy.terms(routing.leaf);
  const lifetimeMs = wantedLifetimeMs ?? defaultLifetimeMs ?? maximumLifetimeMs;
  return {
    ...routing,
    masterRequests: requests,
    priority: allowedPriority(context, spec.priority?.priority ?? defaultPriority),
    lifetimeMs: lifetimeMs && Math.min(lifetimeMs, maximumLifetimeMs ?? lifetimeMs),
  };
}

/** A queue that was made on demand is made again. */
export function leafAfterRestart(
  context: Context,
  { queue, queuePath, submission }: Application,
): Queue | undefined {
  if (queue?.isLeaf) return queue;
  const routing = route(context, submission, { queue: queuePath, resumed: true });
  return 'leaf' in routing ? routing.leaf : undefined;
}

export function allowedPriority({ settings }: Context, wanted: number): number {
  return Math.min(wanted, settings.maxPriority);
}

export function allowedExpiry(
  { host, scheduler }: Context,
  leaf: Queue,
  submittedWallMs: number,
  wantedWallMs: number,
): number {
  const nowMs = host.clock.wallMs();
  if (wantedWallMs < nowMs) {
    throw YarnException(
      `Expire time is less than current time, current-time=${formatExpiry(nowMs)} expire-time=${formatExpiry(wantedWallMs)}`,
    );
  }
  const { maximumLifetimeMs = Number.POSITIVE_INFINITY } = scheduler.policy.terms(leaf);
  return Math.min(wantedWallMs, submittedWallMs + maximumLifetimeMs);
}

/** Throws unless `user` may move the application to the queue of this name. */
export function targetOfMove(
  { scheduler, access }: Context,
  { key, claimant, state, submission }: Application,
  name: string,
  user: string,
): Queue {
  const [target, ...namesakes] = scheduler.queues.named(name);
  if (target === undefined) throw YarnException(`The specified Queue: ${name} doesn't exist`);
  if (namesakes.length > 0)
    throw YarnException(`The specified Queue: ${name} is ambiguous: use its full path`);
  if (!access.maySubmit(user, target)) {
    throw accessDenied(
      `User ${user} cannot submit applications to target queue or the target queue doesn't exist: ${name} while moving ${key}`,
    );
  }
  if (claimant === undefined || state === 'FINISHING')
    throw YarnException(`App in ${state} state cannot be moved.`);
  if (target === claimant.queue) return target;
  if (!target.isLeaf) {
    throw YarnException(
      `The specified Queue: ${name} is not a Leaf Queue. Move is supported only for Leaf Queues.`,
    );
  }
  const barred = [...claimant.claims.keys()]
    .map(({ label }) => label)
    .filter((label) => label !== NO_LABEL && !scheduler.policy.mayUseLabel(target, label));
  if (barred.length > 0) {
    throw YarnException(
      `Specified queue=${target.path} can't satisfy following apps label expressions =[${barred.join(', ')}]`,
    );
  }
  const refusal = scheduler.policy.refusal(target, submission.user);
  if (refusal !== undefined)
    throw accessDenied(`${refusal}. Cannot accept submission of application: ${key}`);
  const obstacle = scheduler.policy.refusalOfMove?.(claimant, target);
  if (obstacle !== undefined) throw YarnException(`Moving ${key} to queue ${target.path} ${obstacle}`);
  return target;
}

function route(
  { scheduler, access }: Context,
  { user, spec }: Pick<Submission, 'user' | 'spec'>,
  wish: Pick<Applicant, 'queue' | 'resumed'>,
): Routing {
  const applicant = { ...access.person(user), ...wish, applicationName: spec.applicationName };
  return scheduler.policy.route(applicant, scheduler.queues);
}

function requestedLifetimeMs({ timeouts }: ApplicationSubmissionContext): number | undefined {
  const seconds = timeouts.at(-1)?.seconds;
  if (seconds === undefined) return undefined;
  if (seconds > 0) return Math.min(seconds, LONGEST_LIFETIME_SECONDS) * 1000;
  throw YarnException(`Invalid application timeout, value=${seconds} for type=LIFETIME`);
}
