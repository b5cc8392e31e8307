// What a queue makes of an application: at submission, and when a user asks for a change.
import { YarnException } from '../../../shared/protocol/yarn/exceptions.ts';
import { accessDenied } from '../access.ts';
import type { Context } from '../context.ts';
import { NO_LABEL } from '../scheduler/partition.ts';
import type { Queue } from '../scheduler/queue.ts';
import type { Application } from './application.ts';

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
      `Expire time is less than current time, current-time=${nowMs} expire-time=${wantedWallMs}`,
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
  return target;
}
