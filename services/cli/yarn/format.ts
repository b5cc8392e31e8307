// Values and layouts as Hadoop's `yarn` prints them.
import type { Printer } from '../dfs/output.ts';

type Cell = string | number | boolean | undefined;

/** A field that Java leaves unset prints as `null`. */
function textOf(cell: Cell): string {
  return String(cell ?? 'null');
}

/** The headings, each with the least width of its column. */
export type Columns = Readonly<Record<string, number>>;

export function formatRow(columns: Columns, cells: readonly Cell[] = Object.keys(columns)): string {
  return Object.values(columns)
    .map((width, index) => textOf(cells[index]).padStart(width))
    .join('\t');
}

export function printTable(output: Printer, title: string, columns: Columns, rows: readonly Cell[][]): void {
  output.print(title);
  output.print(formatRow(columns));
  for (const row of rows) output.print(formatRow(columns, row));
}

export function printFields(output: Printer, title: string, fields: Readonly<Record<string, Cell>>): void {
  output.print(title);
  for (const [label, cell] of Object.entries(fields)) output.print(`\t${label} : ${textOf(cell)}`);
}

/** Centred cells within ruled lines. */
export function formatBox(title: string, headings: readonly string[], rows: readonly string[][]): string {
  const widths = headings.map(
    (heading, column) => Math.max(heading.length, ...rows.map((row) => row[column]?.length ?? 0)) + 2,
  );
  const rule = `+${widths.map((width) => '-'.repeat(width)).join('+')}+`;
  const line = (cells: readonly string[]): string =>
    `|${widths.map((width, column) => centred(cells[column] ?? '', width)).join('|')}|`;
  const inner = rule.length - 2;
  const body = rows.length > 0 ? [...rows.map(line), rule] : [];
  return [`+${'-'.repeat(inner)}+`, `|${centred(title, inner)}|`, rule, line(headings), rule, ...body].join(
    '\n',
  );
}

function centred(text: string, width: number): string {
  return text.padStart(Math.floor((width + text.length) / 2)).padEnd(width);
}

/** To two places, like Java's `DecimalFormat`, which takes an exact tie to the even digit. */
export function formatDecimal(value: number, keepsZeros = true): string {
  const isTie = Math.abs(value * 8) % 2 === 1;
  const rounded = isTie ? (2 * Math.round(value * 50)) / 100 : value;
  const text = rounded.toFixed(2);
  return keepsZeros ? text : String(Number(text));
}

/** A `float` as Java prints it: with the fewest digits that tell it from its neighbours. */
export function formatFloat(value: number): string {
  for (let digits = 1; ; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value || digits === 9)
      return Number.isInteger(short) ? `${short}.0` : `${short}`;
  }
}

export function formatSet(words: readonly string[]): string {
  return `[${hashOrder(words).join(', ')}]`;
}

/** The order in which a Java `HashSet` holds them. */
export function hashOrder(words: readonly string[]): string[] {
  const members = [...new Set(words)];
  let buckets = 16;
  while (members.length > buckets * 0.75) buckets *= 2;
  const bucketOf = (word: string): number => {
    const hash = word.split('').reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
    return (hash ^ (hash >>> 16)) & (buckets - 1);
  };
  return members.sort((a, b) => bucketOf(a) - bucketOf(b));
}

/** `Tue 05/Jan/27 09:06:27:45UTC`, on a twelve-hour clock. */
export function formatHealthTime(timeMs: number): string {
  const date = new Date(timeMs);
  const [weekday, month, day, year = ''] = date.toString().split(' ');
  const clock = [date.getHours() % 12 || 12, date.getMinutes(), date.getSeconds(), date.getMilliseconds()];
  const zone = date.toLocaleTimeString('en-US', { timeZoneName: 'short' }).split(' ').at(-1);
  const time = clock.map((part) => String(part).padStart(2, '0')).join(':');
  return `${weekday} ${day}/${month}/${year.slice(-2)} ${time}${zone}`;
}
