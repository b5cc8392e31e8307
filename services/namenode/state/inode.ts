import type { AclEntry } from '../../../shared/protocol/hdfs/client/acls.ts';
import type { XAttrNamespace } from '../../../shared/protocol/hdfs/client/xattrs.ts';
import { NameIndex } from '../collections/name-index.ts';
import type { Block } from './block.ts';
import type { Quota } from './quotas/quota.ts';

export type Inode = Directory | File;

/** Who may do what. Inodes share equal values (see `Namespace.shared`). */
export type Access = Readonly<{
  owner: string;
  group: string;
  mode: number;
  /** Only the inode's own. Here it costs no memory for each file. */
  storagePolicyId?: number;
  /** The entries that `mode` can't hold. Never empty. */
  acl?: readonly AclEntry[];
  /** Newest first. Never empty. */
  xattrs?: readonly StoredXAttr[];
}>;

/** The value is text, since a Buffer would hold on to the whole request that it came in. */
export type StoredXAttr = Readonly<{ namespace: XAttrNamespace; name: string; base64: string }>;

/** The client that has a file open. */
export type Writer = Readonly<{
  clientName: string;
  clientIp: string;
  /** The DataNodes that this block is written to. */
  pipeline?: Readonly<{ blockId: number; nodeUuids: readonly string[] }>;
  /** Once this is set, the NameNode finishes the last block, and no client may write. */
  recovery?: Recovery;
}>;

/**
 * - `close`: keep what the replicas hold.
 * - `truncate`: cut them to the block's `numBytes`.
 * - `truncateCopy`: replace the block by a copy of its first bytes.
 */
export type Recovery = Readonly<
  { kind: 'close' } | { kind: 'truncate' } | { kind: 'truncateCopy'; numBytes: number }
>;

/** What every inode is made from. */
export type InodeFields = Readonly<{
  id: number;
  name: string;
  access: Access;
  modifiedMs: number;
  accessedMs: number;
}>;

// There may be millions of these, and each field costs 8 bytes in every one of them: keep what is rare in
// a table of its own, by inode id.
abstract class InodeBase {
  readonly id: number;
  name: string;
  access: Access;
  modifiedMs: number;
  accessedMs: number;
  /** Undefined for the root, and for the top of a deleted tree. */
  parent: Directory | undefined;

  constructor(fields: InodeFields) {
    this.id = fields.id;
    this.name = fields.name;
    this.access = fields.access;
    this.modifiedMs = fields.modifiedMs;
    this.accessedMs = fields.accessedMs;
  }

  get path(): string {
    return this.parent ? `${this.parent.parent ? this.parent.path : ''}/${this.name}` : '/';
  }

  /** Whether this is the given inode, or lies beneath it. */
  isWithin(ancestor: Inode): boolean {
    let inode: InodeBase | undefined = this;
    while (inode && inode !== ancestor) inode = inode.parent;
    return inode !== undefined;
  }
}

export class Directory extends InodeBase {
  quota: Quota | undefined;

  constructor(
    fields: InodeFields,
    readonly children = new NameIndex<Inode>(),
  ) {
    super(fields);
  }
}

export class File extends InodeBase {
  /** Replaced, never pushed to: an array that has grown keeps room for 16 more. */
  blocks: readonly Block[] = [];
  writer: Writer | undefined;

  constructor(
    fields: InodeFields,
    public replication: number,
    readonly blockSizeBytes: number,
  ) {
    super(fields);
  }

  get lastBlock(): Block | undefined {
    return this.blocks.at(-1);
  }

  /** A block that is being written counts with the length that its writer last told of. */
  get lengthBytes(): number {
    return this.blocks.reduce((sum, block) => sum + block.numBytes, 0);
  }
}
