// Inputs for the jobs in examples/, the same on every call, as records and as the text of their files.
import { join } from 'node:path';
import type { HdfsClient } from '../../shared/hdfs/index.ts';
import { randomBelow } from '../../shared/host/random.ts';
import { seededRandom } from '../../shared/host/seeded-random.ts';
import { PROJECT_ROOT } from './cli.ts';
import { sampleText } from './words.ts';

export const examplePath = (name: string) => join(PROJECT_ROOT, 'examples', `${name}.ts`);

const dice = seededRandom('examples');
const below = (limit: number) => randomBelow(dice, limit);
const many = <T>(length: number, make: (index: number) => T) =>
  Array.from({ length }, (_, index) => make(index));

export const text = sampleText(2000);

/** Some links come twice, some pages have no way out, and some no way in. */
export const links = many(600, () => [`p${below(100)}`, `p${10 + below(100)}`]);

export const requests = many(3000, () => ({
  path: `/página/${below(40)}`,
  status: [200, 200, 200, 304, 404, 599][below(6)],
  bytes: below(3) * below(5000),
}));
export const malformedLines = ['', 'not a request', '10.0.0.1 - - [01/Jan/2025:00:00:00 +0000] "-" 408 -'];

/** Customer 0 has most of the orders, and those from 200 up are unknown. */
export const orders = many(5000, () => [below(5) > 0 ? 0 : below(220), 1 + below(10_000)]);
export const customers = many(200, (id) => [id, ['Chile', 'Côte d’Ivoire', 'Japan', 'Kenya'][below(4)]]);

const logLines = requests.map(
  ({ path, status, bytes }) =>
    `10.0.0.1 - - [01/Jan/2025:00:00:00 +0000] "GET ${path} HTTP/1.1" ${status} ${bytes || '-'} "-" "curl/8"`,
);

export async function writeExampleInputs(fs: HdfsClient) {
  const files = {
    '/in/text': text,
    '/in/links': `# From\tTo\n${links.map((link) => link.join('\t')).join('\n')}\n`,
    '/in/log': [...malformedLines, ...logLines].join('\r\n'),
    '/in/orders': orders.join('\n'),
    '/in/customers': customers.join('\n'),
  };
  await Promise.all(Object.entries(files).map(([path, content]) => fs.writeFile(path, content)));
}

/** The lines of each of a saved folder's parts. */
export async function savedParts(fs: HdfsClient, folder: string) {
  const parts = await fs.glob(`${folder}/part-*`);
  const texts = await Promise.all(parts.map(({ path }) => fs.readFile(path, 'utf8')));
  return texts.map((part) => part.split('\n').slice(0, -1));
}

export function sums<K>(pairs: (readonly [K, number])[]) {
  const totals = new Map<K, number>();
  for (const [key, amount] of pairs) totals.set(key, (totals.get(key) ?? 0) + amount);
  return totals;
}

/** PageRank over `links`, worked out without the engine. */
export function ranksAfter(rounds: number) {
  const distinct = [...new Set(links.map(String))].map((link) => link.split(','));
  const waysOut = sums(distinct.map(([from]) => [from, 1]));
  let ranks = new Map([...waysOut.keys()].map((page) => [page, 1]));
  for (let round = 0; round < rounds; round++) {
    const ranked = distinct.filter(([from]) => ranks.has(from));
    const received = sums(ranked.map(([from, to]) => [to, ranks.get(from) / waysOut.get(from)]));
    ranks = new Map([...received].map(([page, sum]) => [page, 0.15 + 0.85 * sum]));
  }
  return ranks;
}
