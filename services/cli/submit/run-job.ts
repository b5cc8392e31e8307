import { realpathSync, statSync } from 'node:fs';
import { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { hasCode } from '../../../shared/util/errors.ts';

/** The job runs in this very process, so its output, exit status and signals need no relaying. */
export async function runJob(job: string, args: readonly string[]): Promise<void> {
  if (!statSync(job, { throwIfNoEntry: false })?.isFile()) throw new Error(`There is no job file ${job}`);
  if (!/\.(m?ts|[cm]?js)$/.test(job))
    throw new Error(`A job is a .ts, .js or .mjs file, which ${job} is not`);

  // A dynamic import keeps the hooks in a file of their own when the CLI is bundled.
  const { HOOKS_URL, COMPILE_FAILED } = await import('./module-hooks.ts');
  register(HOOKS_URL);
  process.setSourceMapsEnabled(true);
  const path = realpathSync(job);
  process.argv = [process.execPath, path, ...args];
  try {
    await import(pathToFileURL(path).href);
  } catch (error) {
    const isLoadFailure = hasCode(error, COMPILE_FAILED) || hasCode(error, 'ERR_MODULE_NOT_FOUND');
    console.error(isLoadFailure && error instanceof Error ? error.message : error);
    // As after any uncaught error: the job's open connections must not keep the process alive.
    process.exit(1);
  }
}
