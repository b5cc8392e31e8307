// The namespace and its blocks, a page at a time, as an administrator sees them.
import { resolvePath } from '../../shared/hdfs/path.ts';
import { FileNotFoundException, IllegalArgumentException } from '../../shared/protocol/exceptions.ts';
import type { Verdict } from './blocks/replicas.ts';
import type { Storage } from './datanodes/datanode.ts';
import type { NameNode } from './namenode.ts';
import type { BlockState } from './state/block.ts';
import { Directory, File, type Inode } from './state/inode.ts';
import type { State } from './state/state.ts';

type Entry = Readonly<{
  path: string;
  owner: string;
  group: string;
  /** In octal. */
  mode: string;
  modifiedMs: number;
}> &
  Readonly<
    | { type: 'directory'; children: number }
    | { type: 'file'; sizeBytes: number; replication: number; blocks: number; open: boolean }
  >;

type Replica = Readonly<{ node: string; host: string; rack: string; storageType: string; state: Verdict }>;

type BlockEntry = Readonly<{
  index: number;
  id: number;
  generationStamp: number;
  sizeBytes: number;
  state: BlockState;
  replicas: Replica[];
}>;

export function inodeAt({ namespace }: State, path: string): Inode | undefined {
  let inode: Inode | undefined = namespace.root;
  for (const name of path.split('/').filter(Boolean))
    inode = inode instanceof Directory ? inode.children.get(name) : undefined;
  return inode;
}

/** A folder's entries whose names follow `after`, or the file itself. `next` is the next page's `after`. */
export function listFiles(
  { state }: NameNode,
  { path, after = '', limit }: Readonly<{ path: string; after?: string; limit: number }>,
): { items: Entry[]; next?: string } {
  const inode = existing(state, path);
  if (inode instanceof File) return { items: [entryOf(inode)] };
  const { entries, remaining } = inode.children.page(after, limit);
  return { items: entries.map(entryOf), next: remaining > 0 ? entries.at(-1)?.name : undefined };
}

/** A file's blocks whose indexes follow `after`, with the replicas that the NameNode knows on live nodes. */
export function listBlocks(
  { state, replicas }: NameNode,
  { path, after = -1, limit }: Readonly<{ path: string; after?: number; limit: number }>,
): { items: BlockEntry[]; next?: number } {
  const file = existing(state, path);
  if (!(file instanceof File)) throw IllegalArgumentException(`${file.path} is a folder, and has no blocks`);
  const first = after + 1;
  const items = file.blocks.slice(first, first + limit).map((block, offset) => ({
    index: first + offset,
    id: block.id,
    generationStamp: block.generationStamp,
    sizeBytes: block.numBytes,
    state: block.state,
    replicas: [
      ...replicas.live(block).map((storage) => replicaOf(storage, 'good')),
      ...replicas.others(block).map(({ storage, verdict }) => replicaOf(storage, verdict)),
    ],
  }));
  return { items, next: first + limit < file.blocks.length ? after + limit : undefined };
}

function existing(state: State, path: string): Inode {
  const inode = inodeAt(state, resolvePath('/', path));
  if (!inode) throw FileNotFoundException(`${path} does not exist`);
  return inode;
}

function entryOf(inode: Inode): Entry {
  const { path, modifiedMs, access } = inode;
  const common = {
    path,
    owner: access.owner,
    group: access.group,
    mode: access.mode.toString(8).padStart(3, '0'),
    modifiedMs,
  };
  if (inode instanceof Directory) return { ...common, type: 'directory', children: inode.children.size };
  const { lengthBytes: sizeBytes, replication, blocks, writer } = inode;
  return {
    ...common,
    type: 'file',
    sizeBytes,
    replication,
    blocks: blocks.length,
    open: writer !== undefined,
  };
}

function replicaOf({ node, type }: Storage, state: Verdict): Replica {
  return { node: node.name, host: node.id.hostName, rack: node.rack, storageType: type, state };
}
