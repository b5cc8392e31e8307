import { existsSync } from 'node:fs';
import { chmod, mkdir, open, readdir, readFile, rename, rm, rmdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Announcement, findRunning, RUNNING_FILE } from '../../../shared/config/edge/client-config.ts';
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
/** Inside `LOCK`. Each daemon that runs by itself holds one of its own there. */
const DAEMON_LOCKS = 'daemons';
const PRIVATE_MODE = 0o700;
/** A daemon that runs by itself holds the whole folder only while it starts, and several may start at once. */
const TURN = { pollMs: 20, waitMs: 10_000 };

/** The folder of one cluster, held by one process at a time. */
export class ClusterFolder {
  readonly dataDir: string;
  readonly logDir: string;
  readonly confDir: string;

  /** For a whole cluster. */
  static async acquire(path: string): Promise<ClusterFolder> {
    await claim(path);
    const lock = await tryLock(join(path, LOCK));
    if (!lock) throw alreadyRunning(path);
    const loners = await runningDaemons(path);
    if (loners.length > 0) {
      await lock.close();
      throw new Error(`Started by minidoop daemon, and still running in ${path}: ${loners.join(', ')}`);
    }
    await rm(join(path, RUNNING_FILE), { force: true });
    return new ClusterFolder(path, lock);
  }

  /** For a daemon that runs by itself, until it has its own lock. Others of its kind may be running. */
  static async borrow(path: string): Promise<ClusterFolder> {
    await claim(path);
    for (let waitedMs = 0; waitedMs < TURN.waitMs && !findRunning(path); waitedMs += TURN.pollMs) {
      const lock = await tryLock(join(path, LOCK));
      if (lock) return new ClusterFolder(path, lock);
      await sleep(TURN.pollMs);
    }
    throw alreadyRunning(path);
  }

  private constructor(
    readonly path: string,
    private readonly lock: KeyValueStore,
  ) {
    this.dataDir = join(path, 'data');
    this.logDir = join(path, 'logs');
    this.confDir = join(path, 'conf');
  }

  /** Keeps a second daemon of that name out, and any whole cluster. It outlasts `release`. */
  async lockDaemon(name: string): Promise<KeyValueStore> {
    const lock = await tryLock(join(this.path, LOCK, DAEMON_LOCKS, name));
    if (!lock) throw new Error(`${name} is already running in ${this.path}`);
    return lock;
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

/** LevelDB's lock is the kernel's, so unlike a pid file it never outlives a kill -9. */
function tryLock(path: string): Promise<KeyValueStore | undefined> {
  return openLevelStore(path, false).catch((error) => {
    if (!hasCode(asError(error).cause, 'LEVEL_LOCKED')) throw error;
    return undefined;
  });
}

function alreadyRunning(path: string): Error {
  return new Error(`A cluster is already running in ${path}. Stop it with: minidoop down`);
}

async function runningDaemons(path: string): Promise<string[]> {
  const folder = join(path, LOCK, DAEMON_LOCKS);
  const running: string[] = [];
  for (const name of existsSync(folder) ? await readdir(folder) : []) {
    const lock = await tryLock(join(folder, name));
    if (lock) await lock.close();
    else running.push(name);
  }
  return running;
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
  // Listed first: another daemon may be making it a cluster's folder right now.
  const names = await readdir(path);
  if (!(await specIn(path))) {
    const isShared = ((await stat(path)).mode & 0o777) !== PRIVATE_MODE;
    const inTheWay = names.find((name) => isShared || CONTENTS.includes(name));
    if (inTheWay)
      throw new Error(`${path} is not a cluster's folder: it holds "${inTheWay}". Use an empty --dir.`);
  }
  await chmod(path, PRIVATE_MODE);
}
