import { availableParallelism, cpus, loadavg, machine, totalmem, type } from 'node:os';
import { installHadoop } from '../interop/harness/index.ts';
import type { Comparison, Row } from './row.ts';

const HEADINGS = ['Name', 'Work', 'Against', 'Ours', 'Peer', 'Ratio', 'Target', 'Verdict'];

export function cellsOf(name: string, row: Row, { against, ours, peer }: Comparison): string[] {
  const ratio = row.better === 'lower' ? peer / ours : ours / peer;
  const figure = (value: number) =>
    `${value.toLocaleString('en', { maximumSignificantDigits: 3 })} ${row.unit}`;
  // Rounded down, so that a miss never reads as the target itself.
  const shownRatio = (Math.floor(ratio * 10) / 10).toFixed(1);
  const verdict = ratio >= row.target ? 'met' : 'missed';
  return [name, row.work, against, figure(ours), figure(peer), `${shownRatio}x`, `${row.target}x`, verdict];
}

/** Markdown, padded to be read in a terminal too. */
export function formatTable(lines: readonly string[][]): string {
  const widths = HEADINGS.map((heading, column) =>
    Math.max(heading.length, ...lines.map((cells) => cells[column]?.length ?? 0)),
  );
  return [HEADINGS, widths.map((width) => '-'.repeat(width)), ...lines]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`)
    .join('\n');
}

export async function describeMachine(): Promise<string> {
  const { javaVersion } = await installHadoop();
  const memoryGiB = Math.round(totalmem() / 2 ** 30);
  return [
    `${availableParallelism()} cores (${cpus()[0]?.model}), ${memoryGiB} GiB, ${type()} ${machine()}`,
    `Node.js ${process.versions.node}, Java ${javaVersion}`,
    `load ${loadavg()[0]?.toFixed(1)} at the start`,
  ].join('; ');
}
