import type { LocatedEntry } from '../../../../shared/hdfs/admin.ts';
import { blockName, nodeName, rackOf } from '../../../../shared/hdfs/status.ts';
import type { AdminState } from '../../../../shared/protocol/hdfs/client/admin.ts';
import type { DatanodeInfo, LocatedBlock, LocatedBlocks } from '../../../../shared/protocol/hdfs/types.ts';
import { PolicySummary } from './policy-summary.ts';
import { type ClusterFacts, Damage, Tally } from './tally.ts';

const ENTRIES_PER_LINE = 1000;
const FILES_PER_DOT = 100;

export type LiveNode = DatanodeInfo & Readonly<{ adminState: AdminState }>;

/** What is found in one file. */
class Findings {
  readonly missing = new Damage();
  readonly corrupt = new Damage();
  isUnderReplicated = false;
  isMisplaced = false;

  constructor(readonly file: LocatedEntry) {}
}

/** Judges entries one by one, and writes what Hadoop's fsck does of each, down to its line breaks. */
export class Checker {
  readonly tally = new Tally();
  readonly policies = new PolicySummary();
  /** Closed files that have lost a block. */
  readonly ruined: string[] = [];
  readonly #states: ReadonlyMap<string, AdminState>;

  constructor(
    private readonly flags: ReadonlySet<string>,
    private readonly cluster: ClusterFacts,
    nodes: readonly LiveNode[],
    private readonly write: (text: string) => void,
  ) {
    this.#states = new Map(nodes.map(({ id, adminState }) => [id.datanodeUuid, adminState]));
  }

  get #listsFiles(): boolean {
    return this.flags.has('-files');
  }

  check(entry: LocatedEntry): void {
    const { tally } = this;
    if ((tally.directories + tally.symlinks + tally.files) % ENTRIES_PER_LINE === 0) this.write('\n');
    if (entry.fileType === 'IS_FILE') {
      if (entry.locations) this.#checkFile(entry, entry.locations);
      return;
    }
    const isDirectory = entry.fileType === 'IS_DIR';
    tally[isDirectory ? 'directories' : 'symlinks']++;
    if (this.#listsFiles) this.write(`${entry.fullPath} <${isDirectory ? 'dir' : 'symlink'}>\n`);
  }

  #checkFile(file: LocatedEntry, locations: LocatedBlocks): void {
    const { underConstruction: isOpen, blocks } = locations;
    const isSkipped = isOpen && !this.flags.has('-openforwrite');
    const totals = isSkipped ? this.tally.open : this.tally;
    totals.files++;
    totals.sizeBytes += file.length;
    totals.blocks += blocks.length;
    if (isSkipped) return;

    const heading = `${file.fullPath} ${file.length} bytes, replicated: replication=${file.replication}`;
    if (isOpen) this.write(`${heading}, ${blocks.length} block(s), OPENFORWRITE: `);
    else if (this.#listsFiles) this.write(`${heading}, ${blocks.length} block(s): `);
    else if (this.tally.files % FILES_PER_DOT === 0) this.write('.');

    const findings = new Findings(file);
    const unfinished = locations.isLastBlockComplete ? undefined : locations.lastBlock;
    const lines = blocks
      .filter(({ block }) => block.blockId !== unfinished?.block.blockId)
      .map((block, index) => `${label(index, block)} ${this.#checkBlock(block, findings)}\n`);
    if (unfinished) {
      const expected = `Expected_repl=${unfinished.locations.length}${this.#whereIs(unfinished)}`;
      lines.push(`\nUnder Construction Block:\n${label(lines.length, unfinished)} ${expected}`);
    }
    this.#conclude(findings, isOpen);
    if (this.#listsFiles && this.flags.has('-blocks')) this.write(`${lines.join('')}\n`);
  }

  /** Returns the end of the block's line. */
  #checkBlock(located: LocatedBlock, findings: Findings): string {
    const { poolId, blockId, numBytes } = located.block;
    const { file } = findings;
    const live = this.#checkReplication(located, findings);
    if (located.corrupt) this.write(`\n${file.fullPath}: CORRUPT blockpool ${poolId} block blk_${blockId}\n`);
    this.#checkPlacement(located, findings);
    this.policies.add(file.storagePolicy, located.storageTypes);

    const isMissing = located.locations.length === 0;
    if (isMissing || located.corrupt) {
      for (const counts of [findings, this.tally]) counts[isMissing ? 'missing' : 'corrupt'].add(numBytes);
    }
    return isMissing ? 'MISSING!' : `Live_repl=${live}${this.#whereIs(located)}`;
  }

  /** Returns the number of live replicas. */
  #checkReplication({ block, locations, corrupt }: LocatedBlock, findings: Findings): number {
    const { tally } = this;
    const { replication, fullPath } = findings.file;
    const states = corrupt ? [] : locations.map(({ id }) => this.#states.get(id.datanodeUuid) ?? 'NORMAL');
    const count = (wanted: AdminState): number => states.filter((state) => state === wanted).length;
    const live = count('NORMAL');
    const decommissioned = count('DECOMMISSIONED');
    const decommissioning = count('DECOMMISSION_INPROGRESS');
    const found = states.length;
    tally.replicas.found += found;
    tally.replicas.expected += replication;
    tally.replicas.decommissioned += decommissioned;
    tally.replicas.decommissioning += decommissioning;
    tally[found < this.cluster.minReplication ? 'belowMinimum' : 'atMinimum']++;
    if (live > replication) tally.overReplicated++;
    if (found === 0 || found >= replication) return live;

    tally.underReplicated++;
    tally.replicas.missing += replication - found;
    findings.isUnderReplicated = true;
    if (!this.#listsFiles) this.write(`\n${fullPath}: `);
    this.write(
      ` Under replicated ${blockName(block)}. Target Replicas is ${replication} but found ${live} live ` +
        `replica(s), ${decommissioned} decommissioned replica(s), ${decommissioning} decommissioning replica(s).\n`,
    );
    return live;
  }

  #checkPlacement({ block, locations }: LocatedBlock, findings: Findings): void {
    const { racks } = this.cluster;
    const lacking = Math.min(2, findings.file.replication, racks) - new Set(locations.map(rackOf)).size;
    if (racks < 2 || lacking <= 0) return;
    this.tally.misReplicated++;
    findings.isMisplaced = true;
    if (!this.#listsFiles) this.write(`${findings.isUnderReplicated ? '' : '\n'}${findings.file.fullPath}: `);
    this.write(
      ` Replica placement policy is violated for ${blockName(block)}. Block should be additionally ` +
        `replicated on ${lacking} more rack(s). Total number of racks in the cluster: ${racks}\n`,
    );
  }

  #conclude({ file, missing, corrupt, isUnderReplicated, isMisplaced }: Findings, isOpen: boolean): void {
    const losses = Object.entries({ MISSING: missing, CORRUPT: corrupt }).filter(
      ([, { blocks }]) => blocks > 0,
    );
    for (const [kind, { blocks, sizeBytes }] of losses) {
      const loss = `${kind} ${blocks} blocks of total size ${sizeBytes} B`;
      this.write(this.#listsFiles ? ` ${loss}\n` : `\n${file.fullPath}: ${loss}.`);
    }
    if (losses.length > 0) {
      this.tally.damagedFiles++;
      if (!isOpen) this.ruined.push(file.fullPath);
    } else if (this.#listsFiles && !isUnderReplicated && !isMisplaced) this.write(' OK\n');
  }

  #whereIs({ locations, storageIds, storageTypes }: LocatedBlock): string {
    if (!this.flags.has('-racks') && !this.flags.has('-locations')) return '';
    const places = locations.map((node, index) =>
      this.flags.has('-racks')
        ? `${rackOf(node)}/${nodeName(node)}`
        : `DatanodeInfoWithStorage[${nodeName(node)},${storageIds[index]},${storageTypes[index]}]`,
    );
    return `  [${places.join(', ')}]`;
  }
}

function label(index: number, { block }: LocatedBlock): string {
  return `${index}. ${blockName(block)} len=${block.numBytes}`;
}
