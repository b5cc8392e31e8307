// The vocabulary of HdfsClient. A path may be absolute, relative to /user/NAME, or an hdfs:// URL.
import type { StorageType } from '../protocol/hdfs/types.ts';

export type FileStatus = Readonly<{
  /** Absolute, without scheme or authority. */
  path: string;
  /** The last part of `path`, which is empty for the root. */
  name: string;
  isDirectory: boolean;
  /** Lags behind while the file is being written. */
  sizeBytes: number;
  modifiedMs: number;
  accessedMs: number;
  /** Permission bits and the sticky bit, as in 0o1777. */
  mode: number;
  hasAcl: boolean;
  owner: string;
  group: string;
  replication: number;
  blockSizeBytes: number;
  /** Of a file that was listed `withBlocks`. */
  blocks?: readonly BlockLocation[];
}>;

/** `withBlocks` spares a call of `blockLocations` for each file that is listed. */
export type ListOptions = Readonly<{ withBlocks?: boolean }>;

export type Replica = Readonly<{
  /** The machine's name, which is also its NodeManager's. */
  host: string;
  /** `ip:port` of the DataNode. */
  address: string;
  rack: string;
}>;

export type BlockLocation = Readonly<{
  offset: number;
  sizeBytes: number;
  /** Nearest first. */
  replicas: readonly Replica[];
  /** True when no good replica is left. */
  corrupt: boolean;
}>;

export type ContentCounts = Readonly<{
  sizeBytes: number;
  /** Counts every replica. */
  consumedBytes: number;
  files: number;
  directories: number;
}>;

/** `limit` is absent where there is none. */
export type Quota = Readonly<{ limit?: number; used: number }>;

export type QuotaUsage = Readonly<{
  /** Files and directories. */
  names: Quota;
  /** Counts every replica. */
  spaceBytes: Quota;
  bytesByType: Readonly<Partial<Record<StorageType, Quota>>>;
}>;

export type ContentSummary = ContentCounts &
  Readonly<{
    /** The part of the counts that only snapshots hold. */
    inSnapshots: ContentCounts;
    quotas: QuotaUsage;
    erasureCodingPolicy: string;
  }>;

export type FileSystemStatus = Readonly<{ capacityBytes: number; usedBytes: number; remainingBytes: number }>;

export type CreateOptions = Readonly<{
  /** True by default. */
  overwrite?: boolean;
  /** Whether missing parents are made. True by default. */
  createParent?: boolean;
  replication?: number;
  blockSizeBytes?: number;
  /** 0o666 by default. The umask applies. */
  mode?: number;
  /** `fs.permissions.umask-mode` by default. */
  umask?: number;
  /** DataNodes, as `host:port`, to put replicas on where possible. */
  favoredNodes?: readonly string[];
  /** Lets DataNodes keep the data in memory at first. */
  lazyPersist?: boolean;
}>;

export type AppendOptions = Pick<CreateOptions, 'favoredNodes'> &
  Readonly<{
    /** Leaves the last block as it is, even if it has room. */
    newBlock?: boolean;
  }>;

/** `COMPOSITE_CRC` is the plain CRC of the bytes. `MD5MD5CRC` also depends on the sizes of blocks and chunks. */
export type ChecksumMode = 'MD5MD5CRC' | 'COMPOSITE_CRC';

export type ChecksumOptions = Readonly<{
  /** `dfs.checksum.combine.mode` by default. */
  mode?: ChecksumMode;
  /** Of only the first so many bytes. */
  lengthBytes?: number;
}>;

export type FileChecksum = Readonly<{
  /** Such as `MD5-of-0MD5-of-512CRC32C` or `COMPOSITE-CRC32C`. */
  algorithm: string;
  /** What `dfs -checksum` prints in hexadecimal. */
  bytes: Buffer;
}>;

export type OpenOptions = Readonly<{
  /** True by default. */
  verifyChecksums?: boolean;
}>;

/** Text is stored as UTF-8. */
export type FileData = string | Uint8Array;
export type FileContent = FileData | Iterable<FileData> | AsyncIterable<FileData>;

/** Calls take effect in the order in which they were made. After one has failed, all later ones fail too. */
export interface FileWriter {
  /** Resolves when there is room for more. From then on the caller may reuse the buffer. */
  write(data: FileData): Promise<void>;
  /** Resolves when new readers can see all that was written. */
  hflush(): Promise<void>;
  /** Like `hflush`, and every replica is on disk. */
  hsync(): Promise<void>;
  /** Resolves when the whole file is stored. */
  close(): Promise<void>;
  /** The hosts that the current block goes through, in order. Empty between blocks. */
  pipeline(): string[];
  /** Gives up at once. The file stays open on the NameNode until its lease runs out or it is deleted. */
  abort(): void;
}

/** Holds no connection between reads, so it needs no closing. Reads may overlap. */
export interface FileReader {
  /** In bytes, when the file was opened. Includes what a writer had flushed by then. */
  readonly length: number;
  /** Returns fewer bytes only at the end of the file. */
  read(position: number, length: number): Promise<Buffer>;
  /** The bytes from `start` up to `end`, which is excluded. Leaving the loop early ends the transfer. */
  chunks(start?: number, end?: number): AsyncIterable<Buffer>;
}
