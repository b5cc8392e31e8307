import { masterAddresses } from '../../../shared/config/addresses.ts';
import { BlockList } from '../../../shared/hdfs/read/block-list.ts';
import { HdfsFileReader } from '../../../shared/hdfs/read/file-reader.ts';
import { Session } from '../../../shared/hdfs/session.ts';
import { clientSettings } from '../../../shared/hdfs/settings.ts';
import { OpenFile } from '../../../shared/hdfs/write/open-file.ts';
import { sleep } from '../../../shared/host/time.ts';
import { HadoopError } from '../../../shared/protocol/exceptions.ts';
import type { FileStatus } from '../../../shared/protocol/hdfs/types.ts';
import { RpcConnectionError } from '../../../shared/rpc/client.ts';
import { type Testbed, Violation } from '../scenario/testbed.ts';
import { hasUnknownOutcome, type Ledger, UNKNOWN_ID } from './ledger.ts';
import type { ClientEvent, EventOf } from './race.ts';
import type { Entry, Tree } from './tree.ts';
import { WatchedWriter } from './writer.ts';

const PROBE_PAUSE_MS = 1000;
const FOLDER_MODE = 0o777;

/** One user's program. It works below `HdfsClient`, which does not tell the ids of files. */
export class Client {
  readonly session: Session;
  #writer: WatchedWriter | undefined;

  constructor(
    { host, config, superuser }: Testbed,
    private readonly ledger: Ledger,
    retryForMs: number | undefined,
  ) {
    const login = { address: config.get(masterAddresses.nameNode), user: superuser, retryForMs };
    this.session = new Session(host, config.read(clientSettings), login);
  }

  /** Rejects only with what no fault can excuse. */
  async take(event: ClientEvent): Promise<void> {
    try {
      await this.#perform(event);
    } catch (error) {
      const isOrdinary = error instanceof HadoopError || error instanceof RpcConnectionError;
      if (!isOrdinary) throw error instanceof Violation ? error : new Violation(`${event.do} threw ${error}`);
      const { at, client } = event;
      this.session.host.log.info({ at, client, err: error }, `${event.do} failed`);
      if (hasUnknownOutcome(error)) await this.#awaitNameNode();
    }
  }

  /** Writing without an open file is no operation. It is what is left of a write whose start has failed. */
  canTake(event: ClientEvent): boolean {
    return 'path' in event || this.#writer?.isOpen === true;
  }

  async list(path: string): Promise<readonly FileStatus[] | undefined> {
    const request = { src: path, startAfter: Buffer.alloc(0), needLocation: false };
    const { dirList } = await this.ledger.observe(
      `list ${path}`,
      () => this.session.nameNode.call('getListing', request),
      ({ dirList }) => ({
        told: dirList ? `[${dirList.partialListing.map(({ path }) => path)}]` : 'nothing',
        fits: (tree) =>
          dirList ? this.#fitsListing(tree, path, dirList.partialListing) : tree.at(path) === undefined,
      }),
      (tree) => tree.at(path) === undefined,
    );
    return dirList?.partialListing;
  }

  async read(path: string): Promise<Buffer> {
    const { session, ledger } = this;
    const promises = ledger.promises();
    const readAll = async (): Promise<Buffer> => {
      const reader = new HdfsFileReader(session, await BlockList.open(session, path), {});
      return reader.read(0, reader.length);
    };
    const judge = (actual: Buffer) => {
      const objections = ledger.objections(actual, promises);
      const sources = [...objections.keys()].filter((fileId) => objections.get(fileId) === undefined);
      // A file that nobody has been told of yet is empty.
      const isSource = (entry: Entry | undefined): boolean =>
        (typeof entry === 'number' && !objections.has(entry) && actual.length === 0) ||
        sources.some((fileId) => ledger.entryOf(fileId) === entry);
      const told = `${actual.length} bytes, which fit the files [${sources}]`;
      return { told, fits: (tree: Tree) => isSource(tree.at(path)) };
    };
    return ledger.observe(`read ${path}`, readAll, judge, (tree) => !isFile(tree, path));
  }

  #perform(event: ClientEvent): Promise<unknown> | undefined {
    const { nameNode, clientName } = this.session;
    switch (event.do) {
      case 'mkdirs':
        return this.#mkdirs(event);
      case 'delete':
        return this.#delete(event);
      case 'rename':
        return this.#rename(event);
      case 'create':
        return this.#create(event);
      case 'append':
        return this.#append(event);
      case 'stat':
        return this.#stat(event);
      case 'list':
        return this.list(event.path);
      case 'read':
        return this.read(event.path);
      case 'recoverLease':
        return nameNode.call('recoverLease', { src: event.path, clientName });
      case 'setReplication':
        return nameNode.call('setReplication', { src: event.path, replication: event.replication });
      case 'write':
        return this.#writer?.write(event.size);
      default:
        return this.#writer?.[event.do]();
    }
  }

  #mkdirs({ path }: EventOf<'mkdirs'>): Promise<unknown> {
    const request = { src: path, masked: { perm: FOLDER_MODE }, createParent: true };
    return this.ledger.mutate({
      text: `mkdirs ${path}`,
      call: () => this.session.nameNode.call('mkdirs', request),
      apply: (tree) => tree.mkdirs(path),
      isIdempotent: true,
    });
  }

  #delete({ path }: EventOf<'delete'>): Promise<unknown> {
    return this.ledger.mutate({
      text: `delete ${path}`,
      call: () => this.session.nameNode.call('delete', { src: path, recursive: true }),
      apply: (tree) => tree.delete(path),
      isRefusal: ({ result }) => !result,
    });
  }

  #rename({ path, to, overwrite = false }: EventOf<'rename'>): Promise<unknown> {
    return this.ledger.mutate({
      text: `rename ${path} ${overwrite ? 'over' : 'to'} ${to}`,
      call: () => this.session.nameNode.call('rename2', { src: path, dst: to, overwriteDest: overwrite }),
      apply: (tree) => tree.rename(path, to, overwrite),
      fills: to,
    });
  }

  async #create({ path, replication, overwrite = false }: EventOf<'create'>): Promise<void> {
    await this.#writer?.abandon();
    const file = await this.ledger.mutate({
      text: `${overwrite ? 'overwrite' : 'create'} ${path}`,
      call: () => OpenFile.create(this.session, path, { replication, overwrite, createParent: false }),
      apply: (tree, created) => tree.create(path, created?.identity.fileId ?? UNKNOWN_ID, overwrite),
    });
    this.ledger.created(file.identity.fileId);
    this.#writer = new WatchedWriter(file, this.ledger);
  }

  async #append({ path, newBlock }: EventOf<'append'>): Promise<void> {
    await this.#writer?.abandon();
    const { ledger } = this;
    const promises = ledger.promises();
    const file = await ledger.observe(
      `append ${path}`,
      () => OpenFile.append(this.session, path, { newBlock }),
      ({ identity: { fileId } }) => ({
        told: `file ${fileId}`,
        fits: (tree) => tree.at(path) === ledger.entryOf(fileId),
      }),
      (tree) => !isFile(tree, path),
    );
    const { fileId } = file.identity;
    const objection = ledger.contentOf(fileId).objectToLength(file.startBytes, promises(fileId));
    if (objection) throw new Violation(`${path}, opened for an append, ${objection}`);
    this.#writer = new WatchedWriter(file, ledger);
  }

  #stat({ path }: EventOf<'stat'>): Promise<unknown> {
    return this.ledger.observe(
      `stat ${path}`,
      () => this.session.nameNode.call('getFileInfo', { src: path }),
      ({ status }) => ({
        told: status ? `${status.fileType} ${status.fileId}` : 'nothing',
        fits: (tree) => tree.at(path) === (status && this.#entryOf(status)),
      }),
      (tree) => tree.at(path) === undefined,
    );
  }

  #fitsListing(tree: Tree, path: string, listing: readonly FileStatus[]): boolean {
    const names = isFile(tree, path) ? [''] : tree.namesIn(path);
    const fits = (status: FileStatus, index: number): boolean =>
      String(status.path) === names[index] &&
      tree.at(names[index] ? `${path}/${names[index]}` : path) === this.#entryOf(status);
    return tree.at(path) !== undefined && listing.length === names.length && listing.every(fits);
  }

  #entryOf({ fileType, fileId }: FileStatus): Entry {
    return fileType === 'IS_DIR' ? 'folder' : this.ledger.entryOf(fileId);
  }

  /** Each call that goes unanswered doubles the orders to try, so a client makes no more until one is answered. */
  async #awaitNameNode(): Promise<void> {
    const { nameNode, host } = this.session;
    while (await nameNode.call('getFileInfo', { src: '/' }).then(() => false, hasUnknownOutcome))
      await sleep(host.clock, PROBE_PAUSE_MS);
  }
}

function isFile(tree: Tree, path: string): boolean {
  return typeof tree.at(path) === 'number';
}
