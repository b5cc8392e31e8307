import type { ContentCounts, Quota, QuotaUsage } from '../../../../shared/hdfs/index.ts';
import { LONG_MAX } from '../../../../shared/protocol/schema.ts';
import { parseArguments } from '../arguments.ts';
import { UsageError } from '../errors.ts';
import { sizeFormat } from '../format.ts';
import type { Shell } from '../shell.ts';
import { walk } from '../walk.ts';

const TYPES_WITH_QUOTAS = ['SSD', 'DISK', 'ARCHIVE', 'PROVIDED', 'NVDIMM'] as const;
const STORAGE_TYPES = ['RAM_DISK', ...TYPES_WITH_QUOTAS] as const;

type StorageType = (typeof STORAGE_TYPES)[number];
type Facts = Readonly<{
  quotas: QuotaUsage;
  counts?: ContentCounts;
  inSnapshots?: ContentCounts;
  erasureCodingPolicy?: string;
}>;
type Column = readonly [
  heading: string,
  width: number,
  value: (facts: Facts) => number | bigint | string | undefined,
];

const QUOTA_COLUMNS = [
  ...quotaColumns('QUOTA', [12, 15], ({ names }) => names),
  ...quotaColumns('SPACE_QUOTA', [15, 15], ({ spaceBytes }) => spaceBytes),
];

const SNAPSHOT_COLUMNS: readonly Column[] = [
  ['SNAPSHOT_LENGTH', 18, ({ inSnapshots }) => inSnapshots?.sizeBytes],
  ['SNAPSHOT_FILE_COUNT', 24, ({ inSnapshots }) => inSnapshots?.files],
  ['SNAPSHOT_DIR_COUNT', 24, ({ inSnapshots }) => inSnapshots?.directories],
  ['SNAPSHOT_SPACE_CONSUMED', 28, ({ inSnapshots }) => inSnapshots?.consumedBytes],
];

const POLICY_COLUMN: Column = [
  'ERASURECODING_POLICY',
  20,
  ({ erasureCodingPolicy: policy }) => (policy === 'Replicated' ? policy : `EC:${policy}`),
];

export async function count(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, options, operands } = parseArguments(args, {
    flags: ['q', 'h', 'v', 'u', 'x', 'e', 's'],
    options: ['t'],
    least: 1,
  });
  const showsQuotas = flags.q ?? flags.u;
  const types = showsQuotas && options.t !== undefined ? parseTypes(options.t) : undefined;
  const showsCounts = !flags.u && !types;
  if (showsQuotas && flags.x) shell.output.print('q or u option is given, the -x option is ignored.');
  const columns = [
    ...(types?.flatMap(typeColumns) ?? (showsQuotas ? QUOTA_COLUMNS : [])),
    ...(showsCounts ? countColumns(flags.x && !showsQuotas) : []),
    ...(flags.e ? [POLICY_COLUMN] : []),
    ...(flags.s ? SNAPSHOT_COLUMNS : []),
  ];
  const line = (cell: (column: Column) => string, last: string): string =>
    [...columns.map((column) => cell(column).padStart(column[1])), last].join(' ');

  if (flags.v) shell.output.print(line(([heading]) => heading, 'PATHNAME'));
  const format = sizeFormat(flags.h);
  await walk(shell, operands, async ({ fs, path, label }, out) => {
    // Quotas alone spare the NameNode a walk through the tree, and need fewer rights.
    const summary = showsCounts || flags.e || flags.s ? await fs.contentSummary(path) : undefined;
    const facts = summary ? { ...summary, counts: summary } : { quotas: await fs.quotas.usage(path) };
    const cell = ([, , pick]: Column): string => {
      const value = pick(facts) ?? '';
      return typeof value === 'string' ? value : format(value);
    };
    out.print(line(cell, label));
  });
}

function countColumns(withoutSnapshots = false): Column[] {
  const column = (heading: string, width: number, key: keyof ContentCounts): Column => [
    heading,
    width,
    ({ counts, inSnapshots }) => counts && counts[key] - (withoutSnapshots ? (inSnapshots?.[key] ?? 0) : 0),
  ];
  return [
    column('DIR_COUNT', 12, 'directories'),
    column('FILE_COUNT', 12, 'files'),
    column('CONTENT_SIZE', 18, 'sizeBytes'),
  ];
}

function typeColumns(type: StorageType): Column[] {
  return quotaColumns(`${type}_QUOTA`, [14, 18], ({ bytesByType }) => bytesByType[type]);
}

function quotaColumns(
  heading: string,
  [limitWidth, leftWidth]: readonly [number, number],
  pick: (quotas: QuotaUsage) => Quota | undefined,
): Column[] {
  const left = (quota?: Quota): bigint | string =>
    quota?.limit === undefined ? 'inf' : exactly(quota.limit) - BigInt(quota.used);
  const limit = (quota?: Quota): bigint | string =>
    quota?.limit === undefined ? 'none' : exactly(quota.limit);
  return [
    [heading, limitWidth, ({ quotas }) => limit(pick(quotas))],
    [`REM_${heading}`, leftWidth, ({ quotas }) => left(pick(quotas))],
  ];
}

/** The root's quota is Java's largest long, which a number rounds up. */
function exactly(limit: number): bigint {
  return limit < LONG_MAX ? BigInt(limit) : BigInt(LONG_MAX) - 1n;
}

function parseTypes(list: string): readonly StorageType[] {
  if (/^(all)?$/i.test(list)) return TYPES_WITH_QUOTAS;
  return list
    .toUpperCase()
    .split(',')
    .map((name) => {
      const type = STORAGE_TYPES.find((known) => known === name);
      if (!type) throw new UsageError(`No enum constant org.apache.hadoop.fs.StorageType.${name}`);
      return type;
    });
}
