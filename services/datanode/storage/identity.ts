import { posix } from 'node:path';
import { makeDirectoryDurably } from '../../../shared/host/directories.ts';
import type { Disk, Host } from '../../../shared/host/host.ts';

/** Covers everything in a DataNode's folder: this file, and the names and contents of replica files. */
const LAYOUT_VERSION = 1;

type Stored = Readonly<{ layoutVersion: number; uuid: string; clusterId?: string }>;

/** Who this DataNode is, and whose blocks it holds. */
export class Identity {
  readonly #joined = Promise.withResolvers<void>();

  private constructor(
    private readonly disk: Disk,
    private readonly path: string,
    private stored: Stored,
  ) {
    if (stored.clusterId !== undefined) this.#joined.resolve();
  }

  /** Makes a new identity if the folder has none. */
  static async load({ disk, random }: Host, dataDir: string): Promise<Identity> {
    const path = `${dataDir}/identity.json`;
    if (await disk.stat(path)) return new Identity(disk, path, parse(path, await disk.readFile(path)));

    const uuid = random
      .bytes(16)
      .toString('hex')
      .replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
    const stored = { layoutVersion: LAYOUT_VERSION, uuid };
    await makeDirectoryDurably(disk, dataDir);
    await save(disk, path, stored);
    return new Identity(disk, path, stored);
  }

  get uuid(): string {
    return this.stored.uuid;
  }

  get clusterId(): string | undefined {
    return this.stored.clusterId;
  }

  /** No block may be stored before this resolves: a NameNode of another cluster could have it deleted. */
  get joined(): Promise<void> {
    return this.#joined.promise;
  }

  async join(clusterId: string): Promise<void> {
    if (this.stored.clusterId !== undefined) return;
    const stored = { ...this.stored, clusterId };
    await save(this.disk, this.path, stored);
    this.stored = stored;
    this.#joined.resolve();
  }
}

function parse(path: string, bytes: Buffer): Stored {
  let stored: Stored;
  try {
    stored = JSON.parse(bytes.toString());
  } catch (cause) {
    throw new Error(`${path} is damaged`, { cause });
  }
  if (stored.layoutVersion === LAYOUT_VERSION) return stored;
  throw new Error(
    `${path} has layout version ${stored.layoutVersion}, and this minidoop reads only version ${LAYOUT_VERSION}`,
  );
}

async function save(disk: Disk, path: string, stored: Stored): Promise<void> {
  const file = await disk.open(`${path}.new`, 'create');
  try {
    await file.write(0, [Buffer.from(`${JSON.stringify(stored)}\n`)]);
    await file.sync();
  } finally {
    await file.close();
  }
  await disk.rename(`${path}.new`, path);
  await disk.syncDirectory(posix.dirname(path));
}
