import type { Request } from '../../shared/protocol/protocol.ts';
import type { ApplicationClientProtocol } from '../../shared/protocol/yarn/application-client.ts';
import type { Application } from './applications/application.ts';
import { publicState, queuePath } from './reports.ts';

export type ApplicationFilter = Partial<Request<typeof ApplicationClientProtocol, 'getApplications'>>;

export function passes(application: Application, filter: ApplicationFilter): boolean {
  const { user, spec } = application.submission;
  return (
    admits(lowerCase(filter.types), lowerCase([spec.applicationType])) &&
    admits(lowerCase(filter.tags), lowerCase(spec.applicationTags)) &&
    admits(filter.states, [publicState(application)]) &&
    admits(filter.users, [user]) &&
    admits(filter.queues, [queuePath(application), application.queue?.name]) &&
    isBetween(application.submittedWallMs, filter.startedFromMs, filter.startedUntilMs) &&
    isBetween(application.finishedWallMs, filter.finishedFromMs, filter.finishedUntilMs) &&
    (filter.name === undefined || filter.name === spec.applicationName)
  );
}

/** An empty filter admits everything. */
export function admits<T>(wanted: readonly T[] | undefined, actual: readonly T[]): boolean {
  return !wanted?.length || actual.some((value) => wanted.includes(value));
}

function lowerCase(words: readonly string[] = []): string[] {
  return words.map((word) => word.toLowerCase());
}

function isBetween(value: number, least = 0, most = Number.POSITIVE_INFINITY): boolean {
  return value >= least && value <= most;
}
