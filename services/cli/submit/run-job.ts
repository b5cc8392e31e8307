import { realpathSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { stopApplications } from '../../engine/edge/process-keeper.ts';
import { describeFailure } from './failure.ts';
import { type HookOptions, teachLoader } from './module-hooks.ts';

export function findJob(job: string): string {
  if (!statSync(job, { throwIfNoEntry: false })?.isFile()) throw new Error(`There is no job file ${job}`);
  if (!/\.(m?ts|[cm]?js)$/.test(job))
    throw new Error(`A job is a .ts, .js or .mjs file, which ${job} is not`);
  return realpathSync(job);
}

/** The job runs in this very process, so its output, exit status and signals need no relaying. */
export async function runJob(path: string, args: readonly string[], options: HookOptions): Promise<void> {
  teachLoader(path, options);
  process.setSourceMapsEnabled(true);
  process.argv = [process.execPath, path, ...args];
  let failing: Promise<never> | undefined;
  // Stopping rejects the job's other actions, which is no news.
  const failOnce = (error: unknown): Promise<never> => (failing ??= fail(error));
  process.on('uncaughtException', (error) => {
    if (process.listenerCount('uncaughtException') === 1) void failOnce(error);
  });
  await import(pathToFileURL(path).href).catch(failOnce);
}

async function fail(error: unknown): Promise<never> {
  const failure = describeFailure(error);
  console.error(failure);
  await stopApplications(failure);
  // As after any uncaught error: the job's open connections must not keep the process alive.
  process.exit(1);
}
