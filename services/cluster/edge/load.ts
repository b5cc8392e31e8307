// `--load`: fills HDFS from local folders while a cluster starts.

import { createReadStream, type Stats } from 'node:fs';
import { readFile, realpath, stat } from 'node:fs/promises';
import { basename, join, posix, resolve } from 'node:path';
import { ConfigurationError } from '../../../shared/config/configuration.ts';
import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import { namesInFolder } from '../../../shared/host/real/folder-names.ts';
import { forEachConcurrently } from '../../../shared/util/concurrently.ts';
import { asError, hasCode } from '../../../shared/util/errors.ts';

const FILES_AT_ONCE = 32;
const READ_BYTES = 1024 * 1024;
const KEPT_PATHS_SHOWN = 5;

/** A local folder or file, and where it goes. */
export type LoadEntry = Readonly<{ local: string; target: string; isDirectory: boolean; sizeBytes: number }>;

/** Lists all that `LOCAL_DIR[:HDFS_PATH]` stands for, each folder before what is in it. */
export async function scanLoad(load: string, baseDir = '.'): Promise<LoadEntry[]> {
  // No HDFS path has a colon in it, so the last one is the separator.
  const [, folder = load, target] = /^(.*):([^:]*)$/s.exec(load) ?? [];
  const local = resolve(baseDir, folder);
  try {
    if (folder === '' || target === '') throw new Error('expected LOCAL_DIR[:HDFS_PATH]');
    if (folder.endsWith(':hdfs')) throw new Error('HDFS_PATH is a plain path such as /data, not a URL');
    if (!(await statOf(local)).isDirectory()) throw new Error(`${local} is not a folder`);
    return await scan(local, target ?? `/${basename(local)}`, []);
  } catch (error) {
    throw new ConfigurationError(`Can't load ${load}: ${asError(error).message}`);
  }
}

/** Follows links. `ancestors` are the real paths of the folders above. */
async function scan(local: string, target: string, ancestors: readonly string[]): Promise<LoadEntry[]> {
  if (target.includes(':')) throw new Error(`${local} has a colon in its name, which HDFS forbids`);
  const stats = await statOf(local);
  const entry = { local, target, isDirectory: stats.isDirectory(), sizeBytes: stats.size };
  if (stats.isFile()) return [entry];
  if (!entry.isDirectory) throw new Error(`${local} is neither a file nor a folder`);

  const real = await realpath(local);
  if (ancestors.includes(real)) throw new Error(`${local} links to a folder that it is in`);
  const names = namesInFolder(local).sort();
  const below = names.map((name) => scan(join(local, name), posix.join(target, name), [...ancestors, real]));
  return [entry, ...(await Promise.all(below)).flat()];
}

function statOf(local: string): Promise<Stats> {
  return stat(local).catch((error) => {
    throw hasCode(error, 'ENOENT') ? new Error(`${local} does not exist, or links to nothing`) : error;
  });
}

/** Adds what HDFS lacks, and replaces nothing. Returns warnings about the files that it left alone. */
export async function loadInto(
  fs: HdfsClient,
  entries: readonly LoadEntry[],
  signal?: AbortSignal,
): Promise<string[]> {
  const kept: string[] = [];
  const claimed = new Set<string>();
  const storeFile = async (entry: LoadEntry): Promise<void> => {
    const path = fs.resolve(entry.target);
    if (claimed.has(path)) throw new Error('another folder has a file for that path too');
    claimed.add(path);
    if (await fs.exists(path)) kept.push(path);
    else await upload(fs, entry, path, signal);
  };
  const loadAll = (some: readonly LoadEntry[], store: (entry: LoadEntry) => Promise<void>): Promise<void> =>
    forEachConcurrently(some, FILES_AT_ONCE, async (entry) => {
      signal?.throwIfAborted();
      await store(entry).catch((error) => {
        throw new Error(`Can't load ${entry.local} as ${entry.target}: ${asError(error).message}`);
      });
    });

  const folders = entries.filter(({ isDirectory }) => isDirectory);
  const files = entries.filter(({ isDirectory }) => !isDirectory);
  await loadAll(folders, ({ target }) => fs.mkdirs(target));
  await loadAll(files, storeFile);
  return kept.length === 0 ? [] : [`Not loaded, since HDFS has these paths already: ${someOf(kept.sort())}`];
}

/** A load that is killed halfway must leave no stump under the real name, for the next one would keep it. */
async function upload(fs: HdfsClient, entry: LoadEntry, path: string, signal?: AbortSignal): Promise<void> {
  const draft = `${path}._COPYING_`;
  const content =
    entry.sizeBytes <= READ_BYTES
      ? await readFile(entry.local)
      : createReadStream(entry.local, { highWaterMark: READ_BYTES, signal });
  await fs.writeFile(draft, content);
  await fs.rename(draft, path);
}

function someOf(paths: readonly string[]): string {
  const shown = paths.slice(0, KEPT_PATHS_SHOWN).join(', ');
  return paths.length > KEPT_PATHS_SHOWN ? `${shown} and ${paths.length - KEPT_PATHS_SHOWN} more` : shown;
}
