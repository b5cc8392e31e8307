import { HdfsClient } from '../../../shared/hdfs/index.ts';
import { parsePath } from '../../../shared/hdfs/path.ts';
import { formatAddress } from '../../../shared/host/address.ts';
import { chunksOf } from '../../../shared/host/disk-chunks.ts';
import type { Disk } from '../../../shared/host/host.ts';
import { sleep } from '../../../shared/host/time.ts';
import { AccessControlException } from '../../../shared/protocol/exceptions.ts';
import { formatApplicationId } from '../../../shared/yarn/ids.ts';
import {
  type AggregationSettings,
  aggregationSettings,
  foldersOf,
  nodeFileName,
  UNFINISHED,
} from '../../../shared/yarn/logs/layout.ts';
import type { Application } from '../application.ts';
import type { NodeContext } from '../node-context.ts';
import { type LocalLog, logsIn } from './local-logs.ts';
import { type Entry, encodeTFile } from './tfile-writer.ts';

type ContainerLogs = ReadonlyMap<string, readonly LocalLog[]>;

const MODES = { root: 0o1777, folder: 0o770, file: 0o640 } as const;
const FORMAT_VERSION = Buffer.of(0, 0, 0, 1);
/** Long enough for a NameNode to restart and leave safe mode. */
const RETRY_PAUSES_MS = [100, 400, 1500, 6000, 20_000];

/** Copies what an application has logged on this node into one file in HDFS, which belongs to its user. */
export class LogAggregator {
  readonly #settings: AggregationSettings;

  constructor(
    private readonly node: NodeContext,
    private readonly superuser: string,
  ) {
    this.#settings = node.config.read(aggregationSettings);
  }

  get isEnabled(): boolean {
    return this.#settings.enabled;
  }

  /** Whether the logs are now in HDFS. Never rejects. */
  async aggregate(application: Application): Promise<boolean> {
    const { clock, disk, log } = this.node.host;
    const pauses = RETRY_PAUSES_MS.values();
    for (;;) {
      try {
        const logs = await collect(disk, application.folders.logs);
        if (logs.size > 0) await this.#upload(application, logs);
        return true;
      } catch (err) {
        const pause = pauses.next();
        if (pause.done || AccessControlException.is(err)) {
          const fields = {
            err,
            application: formatApplicationId(application.id),
            keptIn: application.folders.logs,
          };
          log.error(fields, 'could not aggregate the logs');
          return false;
        }
        await sleep(clock, pause.value);
      }
    }
  }

  async #upload({ id, user }: Application, logs: ContainerLogs): Promise<void> {
    const { host, config } = this.node;
    const { root } = this.#settings;
    // Without a umask, no other node sees a folder before it has its final mode.
    const admin = new HdfsClient(host, {
      config: config.with({ 'fs.permissions.umask-mode': '000' }),
      user: this.superuser,
      url: parsePath(root).scheme ? root : undefined,
      retryForMs: 0,
    });
    try {
      let folder = admin.resolve(root);
      if (!(await admin.exists(folder))) await admin.mkdirs(folder, { mode: MODES.root });
      const hdfs = admin.as(user);
      for (const name of foldersOf(this.#settings, user, id)) {
        folder += `/${name}`;
        await hdfs.mkdirs(folder, { mode: MODES.folder });
      }
      const path = `${folder}/${nodeFileName(formatAddress(this.node.id()))}`;
      await hdfs.writeFile(path + UNFINISHED, encodeTFile(entriesOf(host.disk, user, logs)), {
        mode: MODES.file,
      });
      await hdfs.rename(path + UNFINISHED, path, { overwrite: true });
    } finally {
      admin.close();
    }
  }
}

async function collect(disk: Disk, folder: string): Promise<ContainerLogs> {
  const byContainer = new Map<string, LocalLog[]>();
  for (const containerId of (await disk.stat(folder)) ? await disk.list(folder) : []) {
    const logs = await logsIn(disk, `${folder}/${containerId}`);
    if (logs?.length) byContainer.set(containerId, logs);
  }
  return byContainer;
}

async function* entriesOf(disk: Disk, user: string, byContainer: ContainerLogs): AsyncIterable<Entry> {
  yield { key: javaText('VERSION'), value: [FORMAT_VERSION] };
  yield { key: javaText('APPLICATION_ACL'), value: [] };
  yield { key: javaText('APPLICATION_OWNER'), value: [javaText(user)] };
  for (const [containerId, logs] of byContainer)
    yield { key: javaText(containerId), value: concatenated(disk, logs) };
}

async function* concatenated(disk: Disk, logs: readonly LocalLog[]): AsyncIterable<Buffer> {
  for (const { name, path, sizeBytes } of logs) {
    yield Buffer.concat([javaText(name), javaText(`${sizeBytes}`)]);
    let missingBytes = sizeBytes;
    for await (const chunk of chunksOf(disk, path, 0, sizeBytes)) {
      missingBytes -= chunk.length;
      yield chunk;
    }
    // A reader would take the next log's beginning for this one's end.
    if (missingBytes > 0) throw new Error(`${path} shrank while it was read`);
  }
}

/** As `DataOutput.writeUTF` has it: after its length, each half of a surrogate pair encoded on its own. */
function javaText(text: string): Buffer {
  const bytes = text.split('').flatMap((character) => {
    const unit = character.charCodeAt(0);
    if (unit < 0x800) return [...Buffer.from(character)];
    return [0xe0 | (unit >> 12), 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f)];
  });
  return Buffer.of(bytes.length >> 8, bytes.length, ...bytes);
}
