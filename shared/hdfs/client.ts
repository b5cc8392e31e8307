import { type Configuration, ConfigurationError } from '../config/configuration.ts';
import type { Host } from '../host/host.ts';
import { FileNotFoundException, IllegalArgumentException } from '../protocol/exceptions.ts';
import { LONG_MAX } from '../protocol/schema.ts';
import type { Rights } from './acl-spec.ts';
import { Acls, toAction } from './acls.ts';
import { Admin } from './admin.ts';
import { toPermission, wholeNumber } from './arguments.ts';
import { glob, type Tree } from './glob.ts';
import { nameNodeAddress, parsePath, resolvePath } from './path.ts';
import { Quotas, toContentSummary } from './quotas.ts';
import { BlockList } from './read/block-list.ts';
import { fileChecksum } from './read/file-checksum.ts';
import { HdfsFileReader } from './read/file-reader.ts';
import { Session } from './session.ts';
import { clientSettings } from './settings.ts';
import { Snapshots } from './snapshots.ts';
import { toBlockLocation, toFileStatus } from './status.ts';
import { StoragePolicies } from './storage-policies.ts';
import { Trash } from './trash.ts';
import type {
  AppendOptions,
  BlockLocation,
  ChecksumOptions,
  ContentSummary,
  CreateOptions,
  FileChecksum,
  FileContent,
  FileReader,
  FileStatus,
  FileSystemStatus,
  FileWriter,
  ListOptions,
  OpenOptions,
} from './types.ts';
import { writeAndClose } from './write/content.ts';
import { HdfsFileWriter } from './write/file-writer.ts';
import { OpenFile } from './write/open-file.ts';
import { XAttrs } from './xattrs.ts';

export type HdfsClientOptions = Readonly<{
  config: Configuration;
  user: string;
  /** The proxy user who logs in and acts for `user`, which the cluster has to allow. */
  realUser?: string;
  /** Any hdfs:// URL on the cluster to use. The default is `fs.defaultFS`. */
  url?: string;
  /** How long to keep trying a NameNode that cannot be reached, or still waits for its DataNodes. */
  retryForMs?: number;
}>;

const UNCHANGED_TIME = -1;

/**
 * One user's view of one HDFS, minidoop's or Apache's. It connects on first use, and calls may overlap.
 * What the cluster refuses is a `HadoopError`, named after the exception that a Java client would get.
 */
export class HdfsClient {
  /** Such as `hdfs://127.0.0.1:8020`. */
  readonly url: string;
  /** `/user/NAME` */
  readonly homeDirectory: string;
  /** Where relative paths start. */
  readonly workingDirectory: string;
  readonly acls: Acls;
  readonly xattrs: XAttrs;
  readonly quotas: Quotas;
  readonly snapshots: Snapshots;
  readonly storagePolicies: StoragePolicies;
  readonly admin: Admin;
  readonly trash: Trash;
  readonly #options: HdfsClientOptions;
  readonly #session: Session;
  readonly #views = new Map<string, HdfsClient>();

  constructor(host: Host, options: HdfsClientOptions) {
    const { config, user, realUser, url, retryForMs } = options;
    const settings = config.read(clientSettings);
    const authority = authorityOf(url) ?? authorityOf(settings.defaultFs);
    if (!authority)
      throw new ConfigurationError('fs.defaultFS does not name a NameNode, as in hdfs://HOST:PORT');
    this.url = `hdfs://${authority}`;
    this.homeDirectory = `/user/${user}`;
    this.workingDirectory = this.homeDirectory;
    this.#options = options;
    const address = nameNodeAddress(authority);
    this.#session = new Session(host, settings, { address, user, realUser, retryForMs });

    const topic = [this.#session.nameNode, (path: string) => this.resolve(path)] as const;
    this.acls = new Acls(...topic);
    this.xattrs = new XAttrs(...topic);
    this.admin = new Admin(...topic);
    this.quotas = new Quotas(...topic);
    this.snapshots = new Snapshots(...topic);
    this.storagePolicies = new StoragePolicies(...topic);
    this.trash = new Trash(this, host.clock);
  }

  /**
   * The same cluster as another user sees it. With `proxied`, this client's user logs in and acts for that one.
   * The view is closed together with this client.
   */
  as(user: string, { proxied = false }: { proxied?: boolean } = {}): this {
    const realUser = proxied ? (this.#options.realUser ?? this.#options.user) : undefined;
    const key = JSON.stringify([user, realUser]);
    const known = this.#views.get(key);
    if (known && !known.#session.isClosed) return known as this;
    const SameClass = this.constructor as new (host: Host, options: HdfsClientOptions) => this;
    const view = new SameClass(this.#session.host, { ...this.#options, user, realUser });
    this.#views.set(key, view);
    return view;
  }

  /** The absolute path, without scheme or authority. Refuses a URL of another file system. */
  resolve(path: string): string {
    const { scheme = 'hdfs', authority, path: rest } = parsePath(path);
    if (scheme.toLowerCase() !== 'hdfs' || (authority && !this.#session.isServedAt(authority))) {
      throw IllegalArgumentException(`Wrong FS: ${path}, expected: ${this.url}`);
    }
    return resolvePath(this.workingDirectory, rest);
  }

  /** The path as a full hdfs:// URL. */
  qualify(path: string): string {
    return this.url + this.resolve(path);
  }

  /** Undefined when nothing is there. */
  async stat(path: string): Promise<FileStatus | undefined> {
    const src = this.resolve(path);
    const { status } = await this.#session.nameNode.call('getFileInfo', { src });
    return status && toFileStatus(src, status);
  }

  async exists(path: string): Promise<boolean> {
    return (await this.stat(path)) !== undefined;
  }

  /** Rejects with an `AccessControlException` unless the user has these rights. */
  async access(path: string, rights: Rights): Promise<void> {
    await this.#session.nameNode.call('checkAccess', { src: this.resolve(path), mode: toAction(rights) });
  }

  /** A directory's entries, in the NameNode's order. Listing a file gives that file. */
  async list(path: string, options?: ListOptions): Promise<FileStatus[]> {
    const entries: FileStatus[] = [];
    for await (const page of this.listPages(path, options)) entries.push(...page);
    return entries;
  }

  /** Like `list`, some at a time. */
  async *listPages(path: string, { withBlocks = false }: ListOptions = {}): AsyncIterable<FileStatus[]> {
    const src = this.resolve(path);
    const request = { src, startAfter: Buffer.alloc(0) as Buffer, needLocation: withBlocks };
    for (;;) {
      const { dirList } = await this.#session.nameNode.call('getListing', request);
      if (!dirList) throw FileNotFoundException(`File ${path} does not exist.`);
      yield dirList.partialListing.map((entry) => toFileStatus(src, entry));
      const last = dirList.partialListing.at(-1);
      if (!last || dirList.remainingEntries === 0) return;
      request.startAfter = last.path;
    }
  }

  /** What matches a pattern such as `/logs/{2024,2025}-0[1-6]*.gz`, sorted by path. */
  async glob(pattern: string, options?: ListOptions): Promise<FileStatus[]> {
    this.resolve(pattern);
    const tree: Tree = {
      workingDirectory: this.workingDirectory,
      stat: (path) => this.stat(path),
      list: (path) => this.list(path, options),
    };
    return glob(tree, parsePath(pattern).path);
  }

  /** Makes missing parents too, and accepts an existing directory. The umask applies to `mode`. */
  async mkdirs(path: string, { mode = 0o777 }: { mode?: number } = {}): Promise<void> {
    const src = this.resolve(path);
    await this.#session.nameNode.call('mkdirs', {
      src,
      masked: this.#session.masked(mode),
      unmasked: toPermission(mode),
      createParent: true,
    });
  }

  /** False when nothing was there, and for the root. */
  async delete(path: string, { recursive = false }: { recursive?: boolean } = {}): Promise<boolean> {
    return (await this.#session.nameNode.call('delete', { src: this.resolve(path), recursive })).result;
  }

  /** Atomic. `to` is the new path itself, never a directory to move into. Throws when it cannot be done. */
  async rename(
    from: string,
    to: string,
    { overwrite = false, toTrash = false }: { overwrite?: boolean; toTrash?: boolean } = {},
  ): Promise<void> {
    const paths = { src: this.resolve(from), dst: this.resolve(to) };
    await this.#session.nameNode.call('rename2', {
      ...paths,
      overwriteDest: overwrite,
      moveToTrash: toTrash,
    });
  }

  /** Hadoop's classic rename: it moves into an existing directory, and answers false when it cannot be done. */
  async move(from: string, to: string): Promise<boolean> {
    const paths = { src: this.resolve(from), dst: this.resolve(to) };
    return (await this.#session.nameNode.call('rename', paths)).result;
  }

  async setMode(path: string, mode: number): Promise<void> {
    await this.#session.nameNode.call('setPermission', {
      src: this.resolve(path),
      permission: toPermission(mode),
    });
  }

  async setOwner(path: string, { owner, group }: { owner?: string; group?: string }): Promise<void> {
    await this.#session.nameNode.call('setOwner', {
      src: this.resolve(path),
      username: owner,
      groupname: group,
    });
  }

  async setTimes(path: string, times: { modifiedMs?: number; accessedMs?: number }): Promise<void> {
    const { modifiedMs: mtime = UNCHANGED_TIME, accessedMs: atime = UNCHANGED_TIME } = times;
    await this.#session.nameNode.call('setTimes', { src: this.resolve(path), mtime, atime });
  }

  /** False for a directory, and when nothing is there. */
  async setReplication(path: string, replication: number): Promise<boolean> {
    const request = { src: this.resolve(path), replication: wholeNumber('Replication', replication) };
    return (await this.#session.nameNode.call('setReplication', request)).result;
  }

  async contentSummary(path: string): Promise<ContentSummary> {
    const { summary } = await this.#session.nameNode.call('getContentSummary', { path: this.resolve(path) });
    return toContentSummary(summary);
  }

  /** The room on all DataNodes together. */
  async status(): Promise<FileSystemStatus> {
    const { capacity, used, remaining } = await this.#session.nameNode.call('getFsStats', {});
    return { capacityBytes: capacity, usedBytes: used, remainingBytes: remaining };
  }

  /** How long the NameNode keeps what is moved to the trash. Zero when it has no trash. */
  async trashIntervalMs(): Promise<number> {
    return (await this.#session.serverDefaults()).trashIntervalMinutes * 60_000;
  }

  /** Where the file's blocks are, or those that overlap the given range. */
  async blockLocations(path: string, start = 0, length = LONG_MAX): Promise<BlockLocation[]> {
    return (await this.#session.locate(this.resolve(path), start, length)).blocks.map(toBlockLocation);
  }

  async create(path: string, options: CreateOptions = {}): Promise<FileWriter> {
    return new HdfsFileWriter(await OpenFile.create(this.#session, this.resolve(path), options));
  }

  /** The file must exist, and have no other writer. */
  async append(path: string, options: AppendOptions = {}): Promise<FileWriter> {
    return new HdfsFileWriter(await OpenFile.append(this.#session, this.resolve(path), options));
  }

  /** True when it is done. False when the last block is still being cut, until `isFileClosed`. */
  async truncate(path: string, lengthBytes: number): Promise<boolean> {
    const { nameNode, clientName } = this.#session;
    const request = { src: this.resolve(path), newLength: wholeNumber('A length', lengthBytes), clientName };
    return (await nameNode.call('truncate', request)).result;
  }

  /** Moves the blocks of files in the target's folder to the target's end, and deletes those files. */
  async concat(target: string, sources: readonly string[]): Promise<void> {
    const paths = { target: this.resolve(target), sources: sources.map((source) => this.resolve(source)) };
    await this.#session.nameNode.call('concat', paths);
  }

  /** Takes the file from its writer, and closes it. False when that takes a moment, until `isFileClosed`. */
  async recoverLease(path: string): Promise<boolean> {
    const { nameNode, clientName } = this.#session;
    return (await nameNode.call('recoverLease', { src: this.resolve(path), clientName })).result;
  }

  async isFileClosed(path: string): Promise<boolean> {
    return (await this.#session.nameNode.call('isFileClosed', { src: this.resolve(path) })).result;
  }

  /** Of a closed file. It equals Hadoop's. */
  async checksum(path: string, options: ChecksumOptions = {}): Promise<FileChecksum> {
    return fileChecksum(this.#session, this.resolve(path), options);
  }

  async open(path: string, options: OpenOptions = {}): Promise<FileReader> {
    return new HdfsFileReader(
      this.#session,
      await BlockList.open(this.#session, this.resolve(path)),
      options,
    );
  }

  /** Takes text, bytes, or a sequence of either, such as a Node stream. */
  async writeFile(path: string, content: FileContent, options?: CreateOptions): Promise<void> {
    await writeAndClose(() => this.create(path, options), content);
  }

  /** Like `writeFile`, at the end of a file that exists. */
  async appendFile(path: string, content: FileContent, options?: AppendOptions): Promise<void> {
    await writeAndClose(() => this.append(path, options), content);
  }

  readFile(path: string): Promise<Buffer>;
  readFile(path: string, encoding: BufferEncoding): Promise<string>;
  async readFile(path: string, encoding?: BufferEncoding): Promise<Buffer | string> {
    const reader = await this.open(path);
    const bytes = await reader.read(0, reader.length);
    return encoding ? bytes.toString(encoding) : bytes;
  }

  /** Drops every connection and timer. Writers that are still open are aborted. */
  close(): void {
    for (const view of this.#views.values()) view.close();
    this.#session.close();
  }
}

function authorityOf(url: string | undefined): string | undefined {
  if (url === undefined) return undefined;
  const { scheme, authority } = parsePath(url);
  if (scheme?.toLowerCase() !== 'hdfs') throw IllegalArgumentException(`${url} is not an hdfs:// URL`);
  return authority;
}
