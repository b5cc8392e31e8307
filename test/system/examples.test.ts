// Each job in examples/, submitted as a user would, against a result that is worked out without the engine.
import { startCluster } from 'minidoop';
import { afterAll, expect, test } from 'vitest';
import { BUILT_CLI } from '../support/cli.ts';
import * as data from '../support/example-data.ts';
import { runTool } from '../support/program.ts';
import { countWords } from '../support/words.ts';

const cluster = await startCluster({ nodes: 1 });
afterAll(() => cluster.stop());
await data.writeExampleInputs(cluster.fs);

async function submit(name: string, ...args: string[]) {
  const command = [BUILT_CLI, 'submit', '--num-executors', '1', data.examplePath(name), ...args];
  const { stdout } = await runTool(process.execPath, command, { env: { MINIDOOP_DIR: cluster.dir } });
  return stdout.split('\n').slice(0, -1);
}

const largestFirst = (totals: Map<string, number>) =>
  [...totals].sort(([keyA, a], [keyB, b]) => b - a || (keyA < keyB ? -1 : 1));

test('word count', async () => {
  const commonest = largestFirst(countWords(data.text)).slice(0, 20);
  expect(await submit('word-count', '/in/text')).toEqual(commonest.map((pair) => pair.join('\t')));
});

test('PageRank', async () => {
  const ranks = data.ranksAfter(3);
  await submit('page-rank', '/in/links', '3', '/ranks');
  const saved = (await data.savedParts(cluster.fs, '/ranks')).flat().map((line) => line.split('\t'));
  expect(saved.map(([page]) => page).sort()).toEqual([...ranks.keys()].sort());
  for (const [page, rank] of saved) expect(Number(rank)).toBeCloseTo(ranks.get(page), 10);
});

test('log analysis', async () => {
  const counts = data.sums(data.requests.map(({ status }) => [status, 1]));
  const heaviest = largestFirst(data.sums(data.requests.map(({ path, bytes }) => [path, bytes]))).slice(
    0,
    10,
  );
  expect(await submit('log-analysis', '/in/log')).toEqual([
    'Requests by status',
    `${counts.get(200)}\t200 OK`,
    `${counts.get(304)}\t304 Not Modified`,
    `${counts.get(404)}\t404 Not Found`,
    `${counts.get(599)}\t599 Unknown`,
    'Most bytes sent',
    ...heaviest.map(([path, bytes]) => `${bytes}\t${path}`),
    `Malformed lines: ${data.malformedLines.length}`,
  ]);
});

test('skewed join', async () => {
  const countries = new Map(data.customers);
  const known = data.orders.filter(([customer]) => countries.has(customer));
  const sales = data.sums(known.map(([customer, cents]) => [countries.get(customer), cents]));
  expect(await submit('skewed-join', '/in/orders', '/in/customers')).toEqual(
    [...sales].map((pair) => pair.join('\t')).sort(),
  );
});

test('TeraSort', async () => {
  await submit('tera-sort', '/rows', '/sorted', '3000');
  const rows = (await data.savedParts(cluster.fs, '/rows')).flat();
  expect(new Set(rows).size).toBe(3000);
  expect((await cluster.fs.contentSummary('/rows')).sizeBytes).toBe(3000 * 100);
  expect((await data.savedParts(cluster.fs, '/sorted')).flat()).toEqual(rows.sort());
});
