import type { CreateOptions, FileReader, HdfsClient, OpenOptions } from '../../../shared/hdfs/index.ts';

type Shared =
  | 'url'
  | 'workingDirectory'
  | 'homeDirectory'
  | 'stat'
  | 'list'
  | 'mkdirs'
  | 'delete'
  | 'rename'
  | 'move'
  | 'setMode'
  | 'setOwner'
  | 'setTimes'
  | 'contentSummary'
  | 'trashIntervalMs'
  | 'close';

/** The part of HdfsClient that this machine's own files offer too. Commands pass it absolute paths. */
export interface FileSystem extends Pick<HdfsClient, Shared> {
  open(path: string, options?: OpenOptions): Promise<Pick<FileReader, 'chunks'>>;
  writeFile(path: string, content: AsyncIterable<Buffer>, options?: CreateOptions): Promise<void>;
}
