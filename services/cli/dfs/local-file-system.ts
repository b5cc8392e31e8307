import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { getSystemErrorMap } from 'node:util';
import { RIGHTS } from '../../../shared/hdfs/acl-spec.ts';
import type {
  ContentSummary,
  FileReader,
  FileStatus,
  FileSystemStatus,
  QuotaUsage,
  Rights,
} from '../../../shared/hdfs/index.ts';
import { Trash } from '../../../shared/hdfs/trash.ts';
import type { Clock } from '../../../shared/host/host.ts';
import { namesInFolder } from '../../../shared/host/real/folder-names.ts';
import { AccessControlException, FileNotFoundException } from '../../../shared/protocol/exceptions.ts';
import { asError, hasCode } from '../../../shared/util/errors.ts';
import { checksumFileOf, isChecksumFile } from './checksum-file.ts';
import type { FileSystem } from './file-system.ts';

const SMALL_FILE_BYTES = 64 * 1024;
const BUFFER_BYTES = 1024 * 1024;
const NOMINAL_BLOCK_BYTES = 32 * 1024 * 1024;

type Ownership = Readonly<{ owner: string; group: string }>;

/**
 * This machine's files, as Hadoop's LocalFileSystem shows them. Short calls are synchronous: a command has
 * its process to itself, and a trip through the thread pool costs more than the call.
 */
export class LocalFileSystem implements FileSystem {
  readonly url = 'file://';
  readonly workingDirectory = process.cwd();
  readonly homeDirectory = homedir();
  readonly quotas = {
    usage: async (path: string): Promise<QuotaUsage> => (await this.contentSummary(path)).quotas,
  };
  readonly trash: Trash;
  readonly #ownerships = new Map<string, Ownership>();

  constructor(clock: Clock) {
    this.trash = new Trash(this, clock);
  }

  resolve(path: string): string {
    return path;
  }

  async access(path: string, rights: Rights): Promise<void> {
    await fs.promises.access(path, RIGHTS.indexOf(rights)).catch((error) => {
      throw AccessControlException(asError(error).message);
    });
  }

  async status(path: string): Promise<FileSystemStatus> {
    const { bsize, blocks, bfree } = await translated(() => fs.statfsSync(path));
    return {
      capacityBytes: blocks * bsize,
      usedBytes: (blocks - bfree) * bsize,
      remainingBytes: bfree * bsize,
    };
  }

  async stat(path: string): Promise<FileStatus | undefined> {
    try {
      return this.#status(path, fs.statSync(path));
    } catch (error) {
      if (hasCode(error, 'ENOENT') || hasCode(error, 'ENOTDIR')) return undefined;
      throw inJavasWords(error);
    }
  }

  async list(path: string): Promise<FileStatus[]> {
    const status = await this.stat(path);
    if (!status) throw FileNotFoundException(`File ${path} does not exist`);
    if (!status.isDirectory) return [status];
    const names = (await translated(() => namesInFolder(path))).filter((name) => !isChecksumFile(name));
    const entries = await Promise.all(names.map((name) => this.stat(join(path, name))));
    return entries.filter((entry) => entry !== undefined);
  }

  async mkdirs(path: string, { mode }: { mode?: number } = {}): Promise<void> {
    await translated(() => fs.mkdirSync(path, { recursive: true, mode }));
  }

  async delete(path: string, { recursive = false } = {}): Promise<boolean> {
    if (path === '/' || !fs.existsSync(path)) return false;
    const isDirectory = fs.lstatSync(path).isDirectory();
    if (isDirectory && !recursive && (await this.list(path)).length > 0) {
      throw new Error(`Directory ${path} is not empty`);
    }
    await translated(() => (isDirectory && !recursive ? fs.rmdirSync(path) : fs.rmSync(path, { recursive })));
    fs.rmSync(checksumFileOf(path), { force: true });
    return true;
  }

  async rename(
    from: string,
    to: string,
    { overwrite = false }: { overwrite?: boolean; toTrash?: boolean } = {},
  ): Promise<void> {
    if (!overwrite && fs.existsSync(to)) throw new Error(`${to} (File exists)`);
    await translated(() => fs.renameSync(from, to));
    // With another file's checksums beside it, Hadoop would take this one for corrupt.
    if (fs.existsSync(checksumFileOf(from))) fs.renameSync(checksumFileOf(from), checksumFileOf(to));
    else fs.rmSync(checksumFileOf(to), { force: true });
  }

  async move(from: string, to: string): Promise<boolean> {
    await this.rename(from, (await this.stat(to))?.isDirectory ? join(to, basename(from)) : to);
    return true;
  }

  setMode(path: string, mode: number): Promise<void> {
    return translated(() => fs.chmodSync(path, mode));
  }

  /** Node knows owners only by number. */
  async setOwner(path: string, { owner = '', group }: Partial<Ownership>): Promise<void> {
    const { status, stderr, error } = spawnSync('chown', ['--', group ? `${owner}:${group}` : owner, path]);
    if (status !== 0) throw error ?? new Error(stderr.toString());
  }

  setTimes(path: string, times: { modifiedMs?: number; accessedMs?: number }): Promise<void> {
    return translated(() => {
      const { mtimeMs, atimeMs } = fs.statSync(path);
      fs.utimesSync(path, new Date(times.accessedMs ?? atimeMs), new Date(times.modifiedMs ?? mtimeMs));
    });
  }

  async contentSummary(path: string): Promise<ContentSummary> {
    const pending = [await this.stat(path)];
    const total = { sizeBytes: 0, files: 0, directories: 0 };
    for (let status = pending.pop(); status; status = pending.pop()) {
      total[status.isDirectory ? 'directories' : 'files']++;
      if (status.isDirectory) for (const entry of await this.list(status.path)) pending.push(entry);
      else total.sizeBytes += status.sizeBytes;
    }
    return {
      ...total,
      consumedBytes: total.sizeBytes,
      inSnapshots: { sizeBytes: 0, consumedBytes: 0, files: 0, directories: 0 },
      quotas: {
        names: { used: total.files + total.directories },
        spaceBytes: { used: total.sizeBytes },
        bytesByType: {},
      },
      erasureCodingPolicy: '',
    };
  }

  async trashIntervalMs(): Promise<number> {
    return 0;
  }

  async open(path: string): Promise<Pick<FileReader, 'length' | 'chunks'>> {
    await translated(() => fs.accessSync(path, fs.constants.R_OK));
    const stats = fs.statSync(path);
    const isSmall = stats.isFile() && stats.size <= SMALL_FILE_BYTES;
    return {
      length: stats.isFile() ? stats.size : Number.POSITIVE_INFINITY,
      // A generator, so that the file is opened only once somebody reads.
      async *chunks(start, end = Number.POSITIVE_INFINITY) {
        if (isSmall) yield fs.readFileSync(path).subarray(start, end);
        else if (end > (start ?? 0))
          yield* fs.createReadStream(path, { start, end: end - 1, highWaterMark: BUFFER_BYTES });
      },
    };
  }

  writeFile(path: string, content: AsyncIterable<Buffer>): Promise<void> {
    return translated(() => {
      fs.mkdirSync(dirname(path), { recursive: true });
      fs.rmSync(checksumFileOf(path), { force: true });
      const fd = fs.openSync(path, 'w');
      return pipeline(content, fs.createWriteStream(path, { fd, highWaterMark: BUFFER_BYTES }));
    });
  }

  close(): void {}

  #status(path: string, stats: fs.Stats): FileStatus {
    const ownership = (): Ownership => this.#ownership(path, stats);
    return {
      path,
      name: basename(path),
      isDirectory: stats.isDirectory(),
      sizeBytes: stats.size,
      modifiedMs: Math.floor(stats.mtimeMs),
      accessedMs: Math.floor(stats.atimeMs),
      mode: stats.mode & 0o1777,
      hasAcl: false,
      replication: 1,
      blockSizeBytes: NOMINAL_BLOCK_BYTES,
      // Finding the names takes a child process, and few commands want them.
      get owner() {
        return ownership().owner;
      },
      get group() {
        return ownership().group;
      },
    };
  }

  #ownership(path: string, { uid, gid }: fs.Stats): Ownership {
    const known = this.#ownerships.get(`${uid}:${gid}`);
    if (known) return known;
    const [, , owner = `${uid}`, group = `${gid}`] = execFileSync('ls', ['-ldL', path])
      .toString()
      .split(/\s+/);
    this.#ownerships.set(`${uid}:${gid}`, { owner, group });
    return { owner, group };
  }
}

async function translated<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw inJavasWords(error);
  }
}

/** `/a/b (Permission denied)` */
function inJavasWords(error: unknown): unknown {
  const { errno = 0, path } = error as NodeJS.ErrnoException;
  const [, description] = getSystemErrorMap().get(errno) ?? [];
  if (!path || !description) return error;
  return new Error(`${path} (${description.replace(/^./, (initial) => initial.toUpperCase())})`, {
    cause: error,
  });
}
