import { formatFloat } from '../../dfs/formats/java-numbers.ts';

/** What fsck counts. */
export class Tally {
  directories = 0;
  symlinks = 0;
  files = 0;
  sizeBytes = 0;
  blocks = 0;
  /** Files that are being written, and were skipped. */
  readonly open = { files: 0, sizeBytes: 0, blocks: 0 };
  damagedFiles = 0;
  readonly missing = new Damage();
  readonly corrupt = new Damage();
  belowMinimum = 0;
  atMinimum = 0;
  overReplicated = 0;
  underReplicated = 0;
  misReplicated = 0;
  readonly replicas = { found: 0, expected: 0, missing: 0, decommissioned: 0, decommissioning: 0 };

  get status(): 'HEALTHY' | 'CORRUPT' {
    return this.missing.blocks + this.corrupt.blocks === 0 ? 'HEALTHY' : 'CORRUPT';
  }
}

export class Damage {
  blocks = 0;
  sizeBytes = 0;

  add(sizeBytes: number): void {
    this.blocks++;
    this.sizeBytes += sizeBytes;
  }
}

export type ClusterFacts = Readonly<{
  nodes: number;
  racks: number;
  defaultReplication: number;
  minReplication: number;
}>;

/** Scripts expect this section, though erasure-coded files are not checked. */
const ERASURE_CODED_SECTION = `Erasure Coded Block Groups:
 Total size:\t0 B
 Total files:\t0
 Total block groups (validated):\t0
 Minimally erasure-coded block groups:\t0
 Over-erasure-coded block groups:\t0
 Under-erasure-coded block groups:\t0
 Unsatisfactory placement block groups:\t0
 Average block group size:\t0.0
 Missing block groups:\t\t0
 Corrupt block groups:\t\t0
 Missing internal blocks:\t0
 Blocks queued for replication:\t0`;

export function summarize(tally: Tally, cluster: ClusterFacts): string {
  const { open, blocks, replicas } = tally;
  const averageBytes = Math.floor(tally.sizeBytes / blocks);
  const missingShare = replicas.found > 0 ? share(replicas.missing, replicas.expected) : replicas.missing;
  return [
    `\nStatus: ${tally.status}`,
    ` Number of data-nodes:\t${cluster.nodes}`,
    ` Number of racks:\t\t${cluster.racks}`,
    ` Total dirs:\t\t\t${tally.directories}`,
    ` Total symlinks:\t\t${tally.symlinks}`,
    '\nReplicated Blocks:',
    ` Total size:\t${tally.sizeBytes} B${aside(open.sizeBytes, `Total open files size: ${open.sizeBytes} B`)}`,
    ` Total files:\t${tally.files}${aside(open.files, `Files currently being written: ${open.files}`)}`,
    ` Total blocks (validated):\t${blocks}${aside(blocks, `avg. block size ${averageBytes} B`)}` +
      aside(open.blocks, `Total open file blocks (not validated): ${open.blocks}`),
    ...alarms(tally, cluster),
    ` Minimally replicated blocks:\t${share(tally.atMinimum, blocks)}`,
    ` Over-replicated blocks:\t${share(tally.overReplicated, blocks)}`,
    ` Under-replicated blocks:\t${share(tally.underReplicated, blocks)}`,
    ` Mis-replicated blocks:\t\t${share(tally.misReplicated, blocks)}`,
    ` Default replication factor:\t${cluster.defaultReplication}`,
    ` Average block replication:\t${formatFloat(Math.fround(blocks > 0 ? replicas.found / blocks : 0))}`,
    ` Missing blocks:\t\t${tally.missing.blocks}`,
    ` Corrupt blocks:\t\t${tally.corrupt.blocks}`,
    ` Missing replicas:\t\t${missingShare}`,
    ...ifAny(replicas.decommissioned, ` DecommissionedReplicas:\t${replicas.decommissioned}`),
    ...ifAny(replicas.decommissioning, ` DecommissioningReplicas:\t${replicas.decommissioning}`),
    ' Blocks queued for replication:\t0',
    `\n${ERASURE_CODED_SECTION}`,
  ].join('\n');
}

function alarms(tally: Tally, { minReplication }: ClusterFacts): string[] {
  const { belowMinimum, damagedFiles, missing, corrupt } = tally;
  const lines = [
    ...ifAny(
      belowMinimum,
      `UNDER MIN REPL'D BLOCKS:\t${share(belowMinimum, tally.blocks)}`,
      `MINIMAL BLOCK REPLICATION:\t${minReplication}`,
    ),
    ...ifAny(damagedFiles, `CORRUPT FILES:\t${damagedFiles}`),
    ...ifAny(
      missing.sizeBytes,
      `MISSING BLOCKS:\t${missing.blocks}`,
      `MISSING SIZE:\t\t${missing.sizeBytes} B`,
    ),
    ...ifAny(
      corrupt.blocks,
      `CORRUPT BLOCKS: \t${corrupt.blocks}`,
      `CORRUPT SIZE:\t\t${corrupt.sizeBytes} B`,
    ),
  ];
  const rule = '*'.repeat(32);
  return ifAny(lines.length, rule, ...lines, rule).map((line) => `  ${line}`);
}

function share(count: number, total: number): string {
  return `${count}${aside(total, `${formatFloat(Math.fround((100 * count) / total))} %`)}`;
}

function aside(count: number, text: string): string {
  return count > 0 ? ` (${text})` : '';
}

function ifAny(count: number, ...lines: string[]): string[] {
  return count > 0 ? lines : [];
}
