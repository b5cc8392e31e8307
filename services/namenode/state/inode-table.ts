import type { Table } from '../../../shared/journal/journal.ts';
import { Block, type BlockState } from './block.ts';
import type { BlockMap } from './block-map.ts';
import { Directory, File, type Inode, type InodeFields, type Writer } from './inode.ts';
import type { Leases } from './leases.ts';
import { type Namespace, ROOT_ID } from './namespace.ts';

type FileRow = Readonly<{
  replication: number;
  blockSizeBytes: number;
  blocks: readonly (readonly [id: number, generationStamp: number, numBytes: number])[];
  open?: Readonly<{ writer: Writer; isWritingLastBlock: boolean }>;
}>;

type InodeRow = InodeFields & Readonly<{ parentId?: number; file?: FileRow }>;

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
    const { name, access, modifiedMs, accessedMs, parent } = inode;
    const file = inode instanceof File ? saveFile(inode) : undefined;
    return { id, name, access, modifiedMs, accessedMs, parentId: parent?.id, file };
  }

  restore(row: InodeRow): void {
    const inode = row.file ? this.#restoreFile(row, row.file) : new Directory(row);
    this.namespace.register(inode);
    if (row.parentId === undefined) {
      if (row.id !== ROOT_ID) this.namespace.detached.add(inode);
    } else if (this.namespace.inodes.get(row.parentId)) {
      this.namespace.link(inode, row.parentId);
    } else {
      this.#unlinked.push([inode, row.parentId]);
    }
  }

  restored(): void {
    for (const [inode, parentId] of this.#unlinked) this.namespace.link(inode, parentId);
    this.#unlinked = [];
  }

  #restoreFile(fields: InodeFields, row: FileRow): File {
    const file = new File(fields, row.replication, row.blockSizeBytes);
    file.blocks = row.blocks.map(
      ([id, generationStamp, numBytes], index) =>
        new Block({ id, generationStamp, numBytes }, file, stateOf(row, index)),
    );
    for (const block of file.blocks) this.blocks.add(block);
    if (row.open) this.leases.grant(file, row.open.writer);
    return file;
  }
}

function saveFile({ replication, blockSizeBytes, blocks, writer, lastBlock }: File): FileRow {
  return {
    replication,
    blockSizeBytes,
    blocks: blocks.map(({ id, generationStamp, numBytes }) => [id, generationStamp, numBytes]),
    open: writer && { writer, isWritingLastBlock: lastBlock?.state === 'underConstruction' },
  };
}

/** Reports make a block complete, and they aren't stored: an open file's blocks must be reported again. */
function stateOf({ open, blocks }: FileRow, index: number): BlockState {
  if (!open) return 'complete';
  return open.isWritingLastBlock && index === blocks.length - 1 ? 'underConstruction' : 'committed';
}
