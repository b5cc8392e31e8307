// Applications, as an administrator sees them.
import { IllegalArgumentException } from '../../../shared/protocol/exceptions.ts';
import type { ApplicationId } from '../../../shared/protocol/yarn/records.ts';
import type { ApplicationState } from '../../../shared/protocol/yarn/reports.ts';
import { asError } from '../../../shared/util/errors.ts';
import { parseApplicationId } from '../../../shared/yarn/ids.ts';
import { passes } from '../application-filter.ts';
import type { ResourceManager } from '../resource-manager.ts';
import { type ApplicationSummary, summarizeApplication } from '../summary.ts';

type Query = Readonly<{
  state?: ApplicationState;
  user?: string;
  queue?: string;
  after?: string;
  limit: number;
}>;

/** In the order of their ids, so that a page can follow one that has been forgotten. */
export function listApplications(
  { applications, context }: ResourceManager,
  { state, user, queue, after, limit }: Query,
): { items: ApplicationSummary[]; next?: string } {
  const filter = { states: listOf(state), users: listOf(user), queues: listOf(queue) };
  const last = after === undefined ? undefined : idOf(after);
  const matches = applications
    .all()
    .filter(
      (application) => passes(application, filter) && (!last || compare(application.submission.id, last) > 0),
    )
    .sort((a, b) => compare(a.submission.id, b.submission.id));
  const items = matches.slice(0, limit).map((match) => summarizeApplication(match, context.scheduler));
  return { items, next: matches.length > limit ? items.at(-1)?.id : undefined };
}

export function describeApplication(
  { applications, context }: ResourceManager,
  id: string,
): ApplicationSummary {
  return summarizeApplication(applications.get(idOf(id)), context.scheduler);
}

/** One that is over stays as it is. */
export function killApplication(manager: ResourceManager, id: string): ApplicationSummary {
  manager.applications.get(idOf(id)).kill('Application killed through the admin API.');
  return describeApplication(manager, id);
}

function idOf(text: string): ApplicationId {
  try {
    return parseApplicationId(text);
  } catch (error) {
    throw IllegalArgumentException(asError(error).message);
  }
}

function compare(a: ApplicationId, b: ApplicationId): number {
  return a.clusterTimestamp - b.clusterTimestamp || a.id - b.id;
}

function listOf<T>(value: T | undefined): T[] {
  return value === undefined ? [] : [value];
}
