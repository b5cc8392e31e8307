import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { digest } from '../../../shared/util/digest.ts';

const CACHE_DIR = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'minidoop');

const LOCKING = { realpath: false, stale: 30_000, retries: { retries: 3600, factor: 1, minTimeout: 500 } };

/**
 * A folder that `build` fills once for each set of `inputs`. All checkouts and concurrent runs share it,
 * so nobody may change it afterwards.
 */
export async function cachedFolder(
  name: string,
  inputs: readonly (string | Buffer)[],
  build: (folder: string) => Promise<unknown>,
): Promise<string> {
  const key = digest('sha256', ...inputs.map((input) => digest('sha256', input))).toString('hex', 0, 8);
  const folder = join(CACHE_DIR, `${name}-${key}`);
  const marker = join(folder, '.complete');
  if (existsSync(marker)) return folder;

  await mkdir(CACHE_DIR, { recursive: true });
  // One lock for a name, whatever the inputs: two runs of Maven would race in its own repository.
  const unlock = await lock(join(CACHE_DIR, name), LOCKING);
  try {
    if (!existsSync(marker)) {
      await rm(folder, { recursive: true, force: true });
      await mkdir(folder);
      await build(folder);
      await writeFile(marker, '');
    }
    return folder;
  } finally {
    await unlock();
  }
}
