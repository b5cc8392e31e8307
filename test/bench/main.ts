// `npm run bench [-- NAME...]` measures minidoop and its peer in one run. A new row is a new file in `rows/`.
import { readdir } from 'node:fs/promises';
import { constants } from 'node:os';
import { basename } from 'node:path';
import { stopClusters } from './clusters.ts';
import { cellsOf, cellsOfReading, describeMachine, formatTable } from './report.ts';
import type { Readings, Row } from './row.ts';

const known = (await readdir(new URL('rows', import.meta.url))).map((file) => basename(file, '.ts')).sort();
const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`There is no benchmark ${unknown.join(', ')}. Choose from: ${known.join(', ')}.`);
  process.exit(2);
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.once(signal, () => stopClusters().then(() => process.exit(128 + constants.signals[signal])));
}

const machine = await describeMachine();
const lines: string[][] = [];
for (const name of asked.length > 0 ? asked : known) {
  console.error(`Measuring ${name}...`);
  try {
    const row: Row | Readings = (await import(`./rows/${name}.ts`)).default;
    if ('measure' in row)
      lines.push(...(await row.measure()).map((comparison) => cellsOf(name, row, comparison)));
    if ('read' in row) lines.push(...(await row.read()).map((reading) => cellsOfReading(name, reading)));
  } catch (error) {
    // The other rows took minutes, and are still worth printing.
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
  }
}
console.log(`${formatTable(lines)}\n\n${machine}`);
