// The file systems that local resources come from.
import type { Configuration } from '../../../shared/config/configuration.ts';
import { HdfsClient } from '../../../shared/hdfs/index.ts';
import { chunksOf } from '../../../shared/host/disk-chunks.ts';
import type { Disk, DiskEntry, Host } from '../../../shared/host/host.ts';
import { IOException } from '../../../shared/protocol/exceptions.ts';
import type { Url } from '../../../shared/protocol/yarn/records.ts';
import { formatUrl } from '../../../shared/yarn/launch.ts';

export interface Source {
  stat(path: string): Promise<DiskEntry | undefined>;
  list(path: string): Promise<string[]>;
  chunks(path: string): AsyncIterable<Buffer>;
}

/** Long enough for a NameNode to restart. */
const NAMENODE_RETRY_MS = 30_000;

/** The sources as one user sees them. Connections to HDFS are kept until `close`. */
export class Sources {
  readonly #clients = new Map<string, HdfsClient>();

  constructor(
    private readonly host: Host,
    private readonly config: Configuration,
    private readonly user: string,
  ) {}

  of(url: Url): Source {
    const scheme = url.scheme?.toLowerCase();
    if (scheme === 'file') return diskSource(this.host.disk);
    if (scheme === 'hdfs') return hdfsSource(this.#client(formatUrl({ ...url, file: '/' })));
    // A path without a scheme is on the default file system.
    if (scheme === undefined) return hdfsSource(this.#client('hdfs:///'));
    throw IOException(
      `No FileSystem for scheme "${url.scheme}": resources can come from hdfs:// and file://`,
    );
  }

  close(): void {
    for (const client of this.#clients.values()) client.close();
  }

  #client(url: string): HdfsClient {
    const { host, config, user } = this;
    const client =
      this.#clients.get(url) ?? new HdfsClient(host, { config, user, url, retryForMs: NAMENODE_RETRY_MS });
    this.#clients.set(url, client);
    return client;
  }
}

function hdfsSource(hdfs: HdfsClient): Source {
  return {
    stat: (path) => hdfs.stat(path),
    list: async (path) => (await hdfs.list(path)).map(({ name }) => name),
    async *chunks(path) {
      yield* (await hdfs.open(path)).chunks();
    },
  };
}

function diskSource(disk: Disk): Source {
  return {
    stat: (path) => disk.stat(path),
    list: (path) => disk.list(path),
    chunks: (path) => chunksOf(disk, path),
  };
}
