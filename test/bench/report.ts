import { availableParallelism, cpus, loadavg, machine, totalmem, type } from 'node:os';
import { installHadoop } from '../interop/harness/index.ts';
import type { Comparison, Reading, Row } from './row.ts';

const HEADINGS = ['Name', 'Work', 'Against', 'Ours', 'Peer', 'Ratio', 'Target', 'Verdict'];

export function cellsOf(name: string, row: Row, comparison: Comparison): string[] {
  const { against, ours, peer, target = row.target, wasStopped } = comparison;
  const ratio = row.better === 'lower' ? peer / ours : ours / peer;
  const over = wasStopped ? 'over ' : '';
  const figures = [
    formatFigure(ours, row.unit),
    over + formatFigure(peer, row.unit),
    over + formatRatio(ratio),
  ];
  const verdict = wasStopped && ratio < target ? 'unknown' : verdictOf(ratio >= target);
  return [name, row.work, against, ...figures, `${target}x`, verdict];
}

export function cellsOfReading(name: string, { work, unit, ours, limit, peer }: Reading): string[] {
  const beside = peer ? [formatFigure(peer.figure, unit), formatRatio(peer.figure / ours)] : ['', ''];
  const goal = limit ? [`under ${formatFigure(limit, unit)}`, verdictOf(ours < limit)] : ['', ''];
  return [name, work, peer?.against ?? '', formatFigure(ours, unit), ...beside, ...goal];
}

function formatFigure(value: number, unit: string): string {
  return `${value.toLocaleString('en', { maximumSignificantDigits: 3 })} ${unit}`;
}

/** Rounded down, so that a miss never reads as the target itself. */
function formatRatio(ratio: number): string {
  return `${(Math.floor(ratio * 10) / 10).toFixed(1)}x`;
}

function verdictOf(isMet: boolean): string {
  return isMet ? 'met' : 'missed';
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
