import type { FileStatus } from '../../../../shared/hdfs/index.ts';
import { formatSize } from '../../../../shared/util/sizes.ts';
import { parseArguments } from '../arguments.ts';
import { formatMinute, formatMode } from '../format.ts';
import { children, type ExistingItem, existing, sorted } from '../item.ts';
import type { Shell } from '../shell.ts';

const FLAGS = ['C', 'd', 'h', 'q', 'R', 't', 'S', 'r', 'u', 'e'] as const;
/** FsShell streams a recursive listing, and lines its columns up for this many entries at a time. */
const STREAMED_GROUP_SIZE = 100;

type Flags = Partial<Record<(typeof FLAGS)[number], true>>;

export async function ls(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, operands } = parseArguments(args, { flags: FLAGS });
  const listing = new Listing(shell, flags);
  await shell.forEach(await shell.expand(operands.length > 0 ? operands : ['.']), (operand) => {
    const item = existing(operand);
    return item.status.isDirectory && !flags.d ? listing.printDirectory(item) : listing.printGroup([item]);
  });
}

class Listing {
  /** Columns only ever grow, so that one run's lines stay aligned as far as they can. */
  readonly #widths = { replication: 3, owner: 0, group: 0, size: 10 };

  constructor(
    private readonly shell: Shell,
    private readonly flags: Flags,
  ) {}

  async printDirectory(directory: ExistingItem): Promise<void> {
    const { C, R, t, S, r } = this.flags;
    const entries = await children(directory);
    if (!R) {
      if (!C && entries.length > 0) this.shell.output.print(`Found ${entries.length} items`);
      await this.printGroup(this.#ordered(entries));
    } else if (t || S || r) {
      // With -R, FsShell sorts by path whichever order was asked for.
      await this.printGroup(sorted(entries));
    } else {
      for (let start = 0; start < entries.length; start += STREAMED_GROUP_SIZE) {
        await this.printGroup(entries.slice(start, start + STREAMED_GROUP_SIZE));
      }
    }
  }

  async printGroup(items: readonly ExistingItem[]): Promise<void> {
    const { C, R, d, e } = this.flags;
    if (!C) for (const { status } of items) this.#widen(status);
    const policies = e && !C ? await policyColumn(items) : [];
    for (const [index, item] of items.entries()) {
      this.shell.output.print(C ? item.label : this.#line(item, policies[index]));
      if (R && !d && item.status.isDirectory) await this.shell.attempt(() => this.printDirectory(item));
    }
  }

  #ordered(entries: readonly ExistingItem[]): ExistingItem[] {
    const { t, S, r } = this.flags;
    const byPath = sorted(entries);
    if (!t && !S) return r ? byPath.reverse() : byPath;
    const key = ({ status }: ExistingItem): number => (t ? this.#timeOf(status) : status.sizeBytes);
    return byPath.sort((a, b) => (r ? key(a) - key(b) : key(b) - key(a)));
  }

  #widen({ replication, owner, group, sizeBytes }: FileStatus): void {
    const widths = this.#widths;
    widths.replication = Math.max(widths.replication, `${replication}`.length);
    widths.owner = Math.max(widths.owner, owner.length);
    widths.group = Math.max(widths.group, group.length);
    widths.size = Math.max(widths.size, `${sizeBytes}`.length);
  }

  #line({ status, label }: ExistingItem, policy: string | undefined): string {
    const widths = this.#widths;
    const permissions = `${status.isDirectory ? 'd' : '-'}${formatMode(status.mode)}${status.hasAcl ? '+' : ' '}`;
    const columns = [
      permissions + (status.isDirectory ? '-' : `${status.replication}`).padStart(widths.replication),
      status.owner.padEnd(widths.owner),
      status.group.padEnd(widths.group),
      policy,
      (this.flags.h ? formatSize(status.sizeBytes) : `${status.sizeBytes}`).padStart(widths.size),
      formatMinute(this.#timeOf(status)),
      this.flags.q ? label.replace(/\p{C}/gu, '?') : label,
    ];
    return columns.filter(Boolean).join(' ');
  }

  #timeOf(status: FileStatus): number {
    return this.flags.u ? status.accessedMs : status.modifiedMs;
  }
}

async function policyColumn(items: readonly ExistingItem[]): Promise<string[]> {
  const policies: string[] = [];
  for (const { fs, path } of items) policies.push((await fs.contentSummary(path)).erasureCodingPolicy);
  const width = policies.reduce((widest, { length }) => Math.max(widest, length), 0);
  return policies.map((policy) => policy.padEnd(width));
}
