import { sleep } from '../../host/time.ts';
import {
  type ExceptionClass,
  HadoopIllegalArgumentException,
  IOException,
  RetriableException,
} from '../../protocol/exceptions.ts';
import { CreateFlag } from '../../protocol/hdfs/client-protocol.ts';
import { NotReplicatedYetException } from '../../protocol/hdfs/exceptions.ts';
import type { Checksum } from '../../protocol/hdfs/transfer.ts';
import type { DatanodeInfo, ExtendedBlock, FileStatus, LocatedBlock } from '../../protocol/hdfs/types.ts';
import { toPermission } from '../arguments.ts';
import type { Session } from '../session.ts';
import type { AppendOptions, CreateOptions } from '../types.ts';

const LAZY_PERSIST_FLAG = 16;
/** Replicas are nearly always reported within milliseconds, so the first waits are short. They add up to 16 s. */
const REPORT_WAITS_MS = Array.from({ length: 14 }, (_, attempt) => 2 ** attempt);

/** What a file ended with when it was opened. An append may go on with the last block, as `reopened`. */
type FileEnd = Readonly<{ lastBlock?: ExtendedBlock; reopened?: LocatedBlock }>;

/** A file that this client holds the lease on, as the NameNode sees it. */
export class OpenFile {
  readonly checksum: Checksum;
  readonly replication: number;
  readonly blockSizeBytes: number;
  /** Its length when it was opened. */
  readonly startBytes: number;
  /** How every call names the file. The id holds even if the file is renamed meanwhile. */
  readonly identity: Readonly<{ src: string; fileId: number; clientName: string }>;
  /** Whether readers may have seen some of it, which makes its replicas more precious. */
  flushed = false;
  readonly #excludedUntilMs = new Map<DatanodeInfo, number>();

  private constructor(
    readonly session: Session,
    src: string,
    status: FileStatus,
    private readonly favoredNodes: readonly string[] | undefined,
    readonly end: FileEnd = {},
  ) {
    const { checksumType, bytesPerChecksum } = session.settings;
    this.checksum = { type: `CHECKSUM_${checksumType}`, bytesPerChecksum };
    this.replication = status.replication;
    this.blockSizeBytes = status.blockSize;
    this.startBytes = status.length;
    this.identity = { src, fileId: status.fileId, clientName: session.clientName };
  }

  static async create(session: Session, src: string, options: CreateOptions): Promise<OpenFile> {
    const { settings, clientName } = session;
    const { overwrite = true, createParent = true, lazyPersist = false, mode = 0o666 } = options;
    const replication =
      options.replication ?? settings.replication ?? (await session.serverDefaults()).replication;
    const blockSize =
      options.blockSizeBytes ?? settings.blockSizeBytes ?? (await session.serverDefaults()).blockSize;
    if (blockSize % settings.bytesPerChecksum !== 0) {
      throw HadoopIllegalArgumentException(
        `Invalid values: dfs.bytes-per-checksum (=${settings.bytesPerChecksum}) must divide block size (=${blockSize}).`,
      );
    }
    const { status } = await session.nameNode.call('create', {
      src,
      clientName,
      masked: session.masked(mode, options.umask),
      unmasked: toPermission(mode),
      createFlag:
        CreateFlag.create | (overwrite ? CreateFlag.overwrite : 0) | (lazyPersist ? LAZY_PERSIST_FLAG : 0),
      createParent,
      replication,
      blockSize,
    });
    if (!status) throw IOException(`The NameNode created ${src} without describing it`);
    return new OpenFile(session, src, status, options.favoredNodes);
  }

  static async append(session: Session, src: string, options: AppendOptions): Promise<OpenFile> {
    const { newBlock = false, favoredNodes } = options;
    const flag = CreateFlag.append | (newBlock ? CreateFlag.newBlock : 0);
    const { block, status } = await onceReported(session, src, 'Unable to append', () =>
      session.nameNode
        .call('append', { src, clientName: session.clientName, flag })
        .catch(undefinedIf(RetriableException)),
    );
    if (!status) throw IOException(`The NameNode opened ${src} without describing it`);
    const end = { lastBlock: block?.block, reopened: newBlock ? undefined : block };
    const file = new OpenFile(session, src, status, favoredNodes, end);
    file.flushed = end.reopened !== undefined;
    return file;
  }

  /** Commits the previous block, and allocates the next. */
  async addBlock(previous: ExtendedBlock | undefined): Promise<LocatedBlock> {
    const { favoredNodes } = this;
    const request = { ...this.identity, previous, excludeNodes: this.#excludedNodes(), favoredNodes };
    const { block } = await onceReported(this.session, request.src, 'Unable to add a block', () =>
      this.session.nameNode.call('addBlock', request).catch(undefinedIf(NotReplicatedYetException)),
    );
    return block;
  }

  /** Gives back a block that holds no data, and keeps later blocks off the node that failed. */
  async abandonBlock(block: ExtendedBlock, badNode: DatanodeInfo): Promise<void> {
    const { host, settings, nameNode } = this.session;
    this.#excludedUntilMs.set(badNode, host.clock.monotonicMs() + settings.exclusionMs);
    await nameNode.call('abandonBlock', { ...this.identity, block });
  }

  /** Makes the list of blocks durable. */
  async persistBlocks(lastBlockLength: number): Promise<void> {
    await this.session.nameNode.call('fsync', { ...this.identity, lastBlockLength });
  }

  async complete(last: ExtendedBlock | undefined): Promise<void> {
    await onceReported(this.session, this.identity.src, 'Unable to close file', async () => {
      return (await this.session.nameNode.call('complete', { ...this.identity, last })).result || undefined;
    });
  }

  #excludedNodes(): DatanodeInfo[] {
    const nowMs = this.session.host.clock.monotonicMs();
    return [...this.#excludedUntilMs].filter(([, untilMs]) => untilMs > nowMs).map(([node]) => node);
  }
}

/** `attempt` gives undefined while the NameNode has yet to hear from the DataNodes about an earlier block. */
async function onceReported<T>(
  { host }: Session,
  src: string,
  failure: string,
  attempt: () => Promise<T | undefined>,
): Promise<T> {
  let result = await attempt();
  for (const waitMs of REPORT_WAITS_MS) {
    if (result !== undefined) break;
    await sleep(host.clock, waitMs);
    result = await attempt();
  }
  if (result !== undefined) return result;
  throw IOException(`${failure} because the last block of ${src} does not have enough number of replicas.`);
}

function undefinedIf(expected: ExceptionClass): (error: unknown) => undefined {
  return (error) => {
    if (!expected.is(error)) throw error;
  };
}
