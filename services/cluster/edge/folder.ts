import { chmod, mkdir, open, readdir, readFile, rename, rm, rmdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type Announcement, RUNNING_FILE } from '../../../shared/config/edge/client-config.ts';
import type { KeyValueStore } from '../../../shared/host/host.ts';
import { realDisk } from '../../../shared/host/real/disk.ts';
import { birthmarkOf } from '../../../shared/host/real/process-table.ts';
import { openLevelStore } from '../../../shared/host/real/store.ts';
import { asError, hasCode } from '../../../shared/util/errors.ts';
import { type ClusterSpec, parseSpec } from './spec.ts';

const SPEC_FILE = 'minidoop.json';
const LOCK = '.minidoop-lock';
/** In the order of removal: the spec goes last, since it marks the others as ours. */
const CONTENTS = ['data', 'logs', 'conf', RUNNING_FILE, SPEC_FILE];
const PRIVATE_MODE = 0o700;

/** The folder of one cluster, held by one process at a time. */
export class ClusterFolder {
  readonly dataDir: string;
  readonly logDir: string;
  readonly confDir: string;

  static async acquire(path: string): Promise<ClusterFolder> {
    await claim(path);
    // LevelDB's lock is the kernel's, so unlike a pid file it never outlives a kill -9.
    const lock = await openLevelStore(join(path, LOCK), false).catch((error) => {
      if (!hasCode(asError(error).cause, 'LEVEL_LOCKED')) throw error;
      throw new Error(`A cluster is already running in ${path}. Stop it with: minidoop down`);
    });
    await rm(join(path, RUNNING_FILE), { force: true });
    return new ClusterFolder(path, lock);
  }

  private constructor(
    readonly path: string,
    private readonly lock: KeyValueStore,
  ) {
    this.dataDir = join(path, 'data');
    this.logDir = join(path, 'logs');
    this.confDir = join(path, 'conf');
  }

  /** Undefined for a new folder. What a killed throw-away cluster left behind is cleared here. */
  async readSpec(): Promise<ClusterSpec | undefined> {
    const spec = await specIn(this.path);
    if (!spec?.ephemeral) return spec;
    await this.empty();
    return undefined;
  }

  writeSpec(spec: ClusterSpec): Promise<void> {
    return this.#replace(SPEC_FILE, spec, { sync: !spec.ephemeral });
  }

  announce(running: Pick<Announcement, 'admin' | 'clientSettings'>): Promise<void> {
    const { pid } = process;
    return this.#replace(RUNNING_FILE, { pid, birthmark: birthmarkOf(pid), ...running }, { sync: false });
  }

  /** All that the daemons have stored. None may be running. */
  eraseData(): Promise<void> {
    return rm(this.dataDir, { recursive: true, force: true });
  }

  /** Removes only what a cluster puts here. */
  async empty(): Promise<void> {
    for (const name of CONTENTS) await rm(join(this.path, name), { recursive: true, force: true });
  }

  /** A folder with nothing else in it goes too. */
  async release(): Promise<void> {
    await rm(join(this.path, RUNNING_FILE), { force: true });
    await this.lock.close();
    const names = await readdir(this.path);
    if (!names.includes(SPEC_FILE)) await rm(join(this.path, LOCK), { recursive: true });
    if (names.length === 1) await rmdir(this.path);
  }

  async #replace(name: string, content: object, { sync }: { sync: boolean }): Promise<void> {
    const draft = join(this.path, LOCK, name);
    const file = await open(draft, 'w', 0o600);
    await file.writeFile(`${JSON.stringify(content, null, 2)}\n`);
    if (sync) await file.sync();
    await file.close();
    await rename(draft, join(this.path, name));
    if (sync) await realDisk(true).syncDirectory(this.path);
  }
}

async function specIn(folder: string): Promise<ClusterSpec | undefined> {
  const file = join(folder, SPEC_FILE);
  try {
    return parseSpec(await readFile(file, 'utf8'));
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw new Error(`Can't use ${file}: ${asError(error).message}`);
  }
}

/** Makes the folder private, unless it is somebody's own and we would shut others out or mix with its files. */
async function claim(path: string): Promise<void> {
  await mkdir(path, { recursive: true }).catch((error) => {
    throw hasCode(error, 'EEXIST') ? new Error(`${path} is not a folder. Use another --dir.`) : error;
  });
  if (!(await specIn(path))) {
    const names = await readdir(path);
    const isShared = ((await stat(path)).mode & 0o777) !== PRIVATE_MODE;
    const inTheWay = names.find((name) => isShared || CONTENTS.includes(name));
    if (inTheWay)
      throw new Error(`${path} is not a cluster's folder: it holds "${inTheWay}". Use an empty --dir.`);
  }
  await chmod(path, PRIVATE_MODE);
}
