import {
  type CreateOptions,
  type FileReader,
  type FileSystemStatus,
  HdfsClient,
  type OpenOptions,
} from '../../../shared/hdfs/index.ts';

type Shared =
  | 'url'
  | 'workingDirectory'
  | 'homeDirectory'
  | 'stat'
  | 'access'
  | 'list'
  | 'mkdirs'
  | 'delete'
  | 'rename'
  | 'move'
  | 'setMode'
  | 'setOwner'
  | 'setTimes'
  | 'contentSummary'
  | 'trash'
  | 'trashIntervalMs'
  | 'close';

/** The part of HdfsClient that this machine's own files offer too. Commands pass it absolute paths. */
export interface FileSystem extends Pick<HdfsClient, Shared> {
  readonly quotas: Pick<HdfsClient['quotas'], 'usage'>;
  /** Of the disk that holds the path. */
  status(path: string): Promise<FileSystemStatus>;
  open(path: string, options?: OpenOptions): Promise<Pick<FileReader, 'length' | 'chunks'>>;
  writeFile(path: string, content: AsyncIterable<Buffer>, options?: CreateOptions): Promise<void>;
}

/** For what local files lack. */
export function hdfsOf({ fs }: Readonly<{ fs: FileSystem }>, feature: string): HdfsClient {
  if (fs instanceof HdfsClient) return fs;
  throw new Error(`The local file system does not support ${feature}`);
}
