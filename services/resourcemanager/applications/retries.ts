// Whether an application gets another attempt, and where. It all follows from the stored attempts.
import { ExitStatus } from '../../../shared/protocol/yarn/records.ts';
import type { Context } from '../context.ts';
import type { Application } from './application.ts';
import type { Attempt } from './attempt.ts';

/** An ApplicationMaster that ends in one of these ways does not use up an attempt. */
const NOT_ITS_FAULT: readonly (number | undefined)[] = [
  ExitStatus.aborted,
  ExitStatus.disksFailed,
  ExitStatus.preempted,
  ExitStatus.killedByResourceManager,
];

const NOT_THE_NODES_FAULT: readonly (number | undefined)[] = [
  ...NOT_ITS_FAULT,
  undefined,
  ExitStatus.success,
  ExitStatus.exceededVirtualMemory,
  ExitStatus.exceededPhysicalMemory,
  ExitStatus.killedByApplicationMaster,
  ExitStatus.killedAfterApplicationFinished,
];

/** The application's diagnostics, if the attempt that has just failed was its last. */
export function reasonToGiveUp(
  { host, settings }: Context,
  { application, diagnostics }: Attempt,
): string | undefined {
  const { key, attempts, submission } = application;
  const { unmanagedAm, maxAppAttempts, failuresValidityMs } = submission.spec;
  const cause = `due to ${diagnostics}. Failing the application.`;
  if (unmanagedAm) return `Unmanaged application ${key} failed ${cause}`;

  const globalLimit = settings.globalMaxAttempts ?? settings.maxAttempts;
  const limit = maxAppAttempts > 0 ? Math.min(maxAppAttempts, globalLimit) : settings.maxAttempts;
  const sinceWallMs = failuresValidityMs > 0 ? host.clock.wallMs() - failuresValidityMs : 0;
  const failures = attempts.filter(
    ({ exitStatus, finishedWallMs }) => finishedWallMs >= sinceWallMs && !NOT_ITS_FAULT.includes(exitStatus),
  );
  // One that allows a single attempt may not be safe to run twice, whoever was at fault.
  if (limit > 1 && failures.length < limit) return undefined;

  const period = failuresValidityMs > 0 ? ` in previous ${failuresValidityMs} milliseconds` : '';
  const limits = limit === globalLimit ? '' : ` (global limit =${globalLimit}; local limit is =${limit})`;
  return `Application ${key} failed ${limit} times${period}${limits} ${cause}`;
}

/** Where the next ApplicationMaster should not run. None, once that would bar too much of the cluster. */
export function hostsToAvoid({ settings, scheduler }: Context, { attempts }: Application): string[] {
  if (!settings.blacklistsForMasters) return [];
  const suspects = attempts.filter(({ exitStatus }) => !NOT_THE_NODES_FAULT.includes(exitStatus));
  const hosts = new Set(suspects.flatMap(({ masterContainer }) => masterContainer?.nodeId.host ?? []));
  return hosts.size < settings.masterBlacklistShare * scheduler.nodeCount ? [...hosts] : [];
}
