import type { Table } from '../../../shared/journal/journal.ts';
import { Block, type BlockState } from './block.ts';
import type { BlockMap } from './block-map.ts';
import { type Access, Directory, File, type Inode, type InodeFields, type Writer } from './inode.ts';
import type { Leases } from './leases.ts';
import { type Namespace, ROOT_ID } from './namespace.ts';
import type { Quota } from './quotas/quota.ts';

// Rows are tuples because a restart spends most of its time reading them. New fields go at the end.
type InodeRow = readonly [
  id: number,
  parentId: number | undefined,
  name: string,
  access: AccessRow,
  modifiedMs: number,
  accessedMs: number,
  file: FileRow | undefined,
  quota?: Quota,
];

type AccessRow = readonly [
  owner: string,
  group: string,
  mode: number,
  storagePolicyId?: number,
  acl?: Access['acl'],
  xattrs?: Access['xattrs'],
];

type FileRow = readonly [
  replication: number,
  blockSizeBytes: number,
  blocks: readonly (readonly [id: number, generationStamp: number, numBytes: number])[],
  open: OpenFile | undefined,
];

type OpenFile = Readonly<{ writer: Writer; isWritingLastBlock: boolean }>;

/** The stored form of the namespace: a row for each inode, with a file's blocks and lease in it. */
export class InodeTable implements Table<number, InodeRow> {
  readonly changed: Set<number>;
  /** Inodes that were restored before their parent. */
  #unlinked: (readonly [Inode, parentId: number])[] = [];

  constructor(
    private readonly namespace: Namespace,
    private readonly blocks: BlockMap,
    private readonly leases: Leases,
  ) {
    this.changed = namespace.changed;
  }

  save(id: number): InodeRow | undefined {
    const inode = this.namespace.inodes.get(id);
    if (!inode) return undefined;
    const { parent, name, access, modifiedMs, accessedMs } = inode;
    const file = inode instanceof File ? saveFile(inode) : undefined;
    const row = [id, parent?.id, name, saveAccess(access), modifiedMs, accessedMs, file] as const;
    return inode instanceof Directory && inode.quota ? [...row, inode.quota] : row;
  }

  restore([id, parentId, name, access, modifiedMs, accessedMs, file, quota]: InodeRow): void {
    const fields = { id, name, access: restoreAccess(access), modifiedMs, accessedMs };
    const inode = file ? this.#restoreFile(fields, file) : new Directory(fields);
    if (inode instanceof Directory) inode.quota = quota;
    this.namespace.register(inode);
    if (parentId === undefined) {
      if (id !== ROOT_ID) this.namespace.detached.add(inode);
    } else if (this.namespace.inodes.get(parentId)) {
      this.namespace.link(inode, parentId);
    } else {
      this.#unlinked.push([inode, parentId]);
    }
  }

  restored(): void {
    for (const [inode, parentId] of this.#unlinked) this.namespace.link(inode, parentId);
    this.#unlinked = [];
  }

  #restoreFile(fields: InodeFields, [replication, blockSizeBytes, blocks, open]: FileRow): File {
    const file = new File(fields, replication, blockSizeBytes);
    file.blocks = blocks.map(([id, generationStamp, numBytes], index) => {
      return new Block({ id, generationStamp, numBytes }, file, stateOf(open, index === blocks.length - 1));
    });
    for (const block of file.blocks) this.blocks.add(block);
    if (open) this.leases.grant(file, open.writer);
    return file;
  }
}

function saveAccess({ owner, group, mode, storagePolicyId, acl, xattrs }: Access): AccessRow {
  return acl || xattrs
    ? [owner, group, mode, storagePolicyId, acl, xattrs]
    : [owner, group, mode, storagePolicyId];
}

function restoreAccess([owner, group, mode, storagePolicyId, acl, xattrs]: AccessRow): Access {
  return { owner, group, mode, storagePolicyId, acl, xattrs };
}

function saveFile({ replication, blockSizeBytes, blocks, writer, lastBlock }: File): FileRow {
  return [
    replication,
    blockSizeBytes,
    blocks.map(({ id, generationStamp, numBytes }) => [id, generationStamp, numBytes]),
    writer && { writer, isWritingLastBlock: lastBlock?.state === 'underConstruction' },
  ];
}

/** Reports make a block complete, and they aren't stored: an open file's blocks must be reported again. */
function stateOf(open: OpenFile | undefined, isLast: boolean): BlockState {
  if (!open) return 'complete';
  return isLast && open.isWritingLastBlock ? 'underConstruction' : 'committed';
}
