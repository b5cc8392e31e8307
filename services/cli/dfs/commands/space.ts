import { parseArguments } from '../arguments.ts';
import { sizeFormat } from '../format.ts';
import { children, existing, type Item } from '../item.ts';
import type { Shell } from '../shell.ts';
import { visitAll, walk } from '../walk.ts';

type Row = readonly string[];

export async function df(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, operands } = parseArguments(args, { flags: ['h'] });
  const rows = await walk(shell, operands.length > 0 ? operands : ['/'], async ({ fs, path }) => {
    const { capacityBytes, usedBytes, remainingBytes } = await fs.status(path);
    const sizes = [capacityBytes, usedBytes, remainingBytes].map(sizeFormat(flags.h));
    return [fs.url.replace(/\/\/$/, '///'), ...sizes, `${((100 * usedBytes) / capacityBytes).toFixed(0)}%`];
  });
  if (rows.length === 0) return;
  const table = [['Filesystem', 'Size', 'Used', 'Available', 'Use%'], ...rows];
  printTable(shell, table, (cell, width, column) =>
    column === 0 ? cell.padEnd(width) : cell.padStart(width),
  );
}

export async function du(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, operands } = parseArguments(args, { flags: ['h', 's', 'v', 'x'] });
  const measure = async (item: Item): Promise<Row> => {
    const summary = await item.fs.contentSummary(existing(item).path);
    const sizes = (['sizeBytes', 'consumedBytes'] as const).map(
      (key) => summary[key] - (flags.x ? summary.inSnapshots[key] : 0),
    );
    return [...sizes.map(sizeFormat(flags.h)), item.label];
  };
  const items = await shell.expand(operands.length > 0 ? operands : ['.']);
  const groups: Row[][] = [];
  if (flags.s) groups.push(await visitAll(shell, items, measure));
  else {
    await shell.forEach(items, async (item) => {
      groups.push(await visitAll(shell, item.status?.isDirectory ? await children(item) : [item], measure));
    });
  }
  const rows = groups.flat();
  if (rows.length === 0) return;
  if (flags.v) rows.unshift(['SIZE', 'DISK_SPACE_CONSUMED_WITH_ALL_REPLICAS', 'FULL_PATH_NAME']);
  printTable(shell, rows, (cell, width, column) => (column < 2 ? cell.padEnd(width) : cell));
}

function printTable(
  { output }: Shell,
  rows: readonly Row[],
  pad: (cell: string, width: number, column: number) => string,
): void {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, { length }] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, length);
  }
  for (const row of rows)
    output.print(row.map((cell, column) => pad(cell, widths[column] ?? 0, column)).join('  '));
}
