// Sorts lines by their first ten characters. Given ROWS, it first makes INPUT: so many random lines of 100 bytes.
import { createHash } from 'node:crypto';
import { createContext } from 'minidoop/engine';

const KEY_LENGTH = 10;

const [input, output, rows] = process.argv.slice(2);
if (input === undefined || output === undefined) {
  console.error('usage: minidoop submit tera-sort.ts INPUT OUTPUT [ROWS]');
  process.exit(2);
}

/** A hash stands in for random numbers, so that a task that runs again makes the same lines. */
function lineOf(row: number): string {
  const noise = createHash('sha512').update(String(row)).digest('base64url');
  return `${noise} ${String(row).padStart(12, '0')}`;
}

const sc = await createContext();

if (rows !== undefined) await sc.range(0, Number(rows)).map(lineOf).saveAsTextFile(input);

await sc
  .textFile(input)
  .sortBy((line) => line.slice(0, KEY_LENGTH))
  .saveAsTextFile(output);

await sc.stop();
