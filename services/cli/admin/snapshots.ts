import type { FileStatus } from '../../../shared/hdfs/index.ts';
import type { SnapshotChange } from '../../../shared/hdfs/snapshots.ts';
import { formatMinute, formatMode } from '../dfs/format.ts';
import { reasonOf, type Tool, type ToolContext } from './tool.ts';

const LABELS = { created: '+', deleted: '-', modified: 'M', renamed: 'R' } as const;

export const snapshotDiff = tool(
  'snapshotDiff',
  ['<snapshotDir>', '<from>', '<to>'],
  'Compares two snapshots of a directory. "." stands for the present.',
  async ({ hdfs }, [path = '', ...names]) => {
    const fs = await hdfs(path);
    const [from = '', to = ''] = names.map((name) =>
      name === '.' ? '' : name.replace(/^\/?\.snapshot\//, ''),
    );
    const changes = await fs.snapshots.diff(path, from, to);
    const heading = `Difference between ${versionOf(from)} and ${versionOf(to)} under directory ${fs.resolve(path)}:`;
    return [heading, ...changes.map(describeChange), ''];
  },
);

export const lsSnapshottableDir = tool(
  'lsSnapshottableDir',
  [],
  'Lists the directories that allow snapshots and that the user owns. The superuser sees all.',
  async ({ hdfs }) =>
    table(await (await hdfs()).snapshots.directories(), (entry) => [
      entry.snapshotCount,
      entry.snapshotLimit,
    ]),
);

export const lsSnapshot = tool(
  'lsSnapshot',
  ['<snapshotDir>'],
  "Lists a directory's snapshots.",
  async ({ hdfs }, [path = '']) =>
    table(await (await hdfs(path)).snapshots.list(path), ({ id }) => [id, 'ACTIVE']),
);

function tool(
  name: string,
  operands: readonly string[],
  summary: string,
  linesFor: (context: ToolContext, args: readonly string[]) => Promise<string[]>,
): Tool {
  return async (context, args) => {
    const usage = `hdfs ${[name, ...operands].join(' ')}:\n\t${summary}\n`;
    if (args.length !== operands.length) return context.fail(1, 'Usage: ', usage);
    try {
      context.output.print((await linesFor(context, args)).join('\n'));
      return 0;
    } catch (error) {
      return context.fail(1, `${name}: ${reasonOf(error)}`);
    }
  };
}

function versionOf(snapshot: string): string {
  return snapshot === '' ? 'current directory' : `snapshot ${snapshot}`;
}

function describeChange(change: SnapshotChange): string {
  const paths = change.kind === 'renamed' ? [change.path, change.to] : [change.path];
  return `${LABELS[change.kind]}\t${paths.map((path) => (path === '' ? '.' : `./${path}`)).join(' -> ')}`;
}

function table<Entry extends FileStatus>(
  entries: readonly Entry[],
  ownColumns: (entry: Entry) => (string | number)[],
): string[] {
  const rows = entries.map((entry) => {
    const { mode, replication, owner, group, sizeBytes, modifiedMs } = entry;
    const common = [`d${formatMode(mode)}`, replication, owner, group, sizeBytes, formatMinute(modifiedMs)];
    return { cells: [...common, ...ownColumns(entry)], path: entry.path };
  });
  const widths = rows[0]?.cells.map((_, column) =>
    rows.reduce((width, { cells }) => Math.max(width, `${cells[column]}`.length), 0),
  );
  const align = (cell: string | number, column: number): string =>
    typeof cell === 'number' ? `${cell}`.padStart(widths?.[column] ?? 0) : cell.padEnd(widths?.[column] ?? 0);
  return rows.map(({ cells, path }) => [...cells.map(align), path].join(' '));
}
