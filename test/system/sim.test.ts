import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchCli } from '../support/cli.ts';

const FIELDS = ['seed', 'traceHash', 'simulatedSeconds', 'wallSeconds', 'operations', 'faults', 'violations'];

test('a seed has the same trace in a search, in a replay and as a scenario file', async () => {
  const { cwd, minidoop } = await scratchCli();
  const [search, replay] = await Promise.all([
    minidoop('sim', 'fuzz', '--seeds', '1..2,3', '--json'),
    minidoop('sim', 'replay', '3', '--json', '--trace', 'trace.txt', '--scenario', 'seed.yaml'),
  ]);
  const verdicts = search
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(verdicts.map(({ seed }) => seed)).toEqual([1, 2, 3]);
  expect(Object.keys(verdicts[2])).toEqual(FIELDS);
  expect(new Set(verdicts.map(({ traceHash }) => traceHash)).size).toBe(3);
  expect(JSON.parse(replay)).toEqual({ ...verdicts[2], violations: [], wallSeconds: expect.any(Number) });
  expect(await readFile(join(cwd, 'trace.txt'), 'utf8')).toMatch(/^[\d.]+ dn1 info Registered/m);
  expect(await minidoop('scenario', 'run', '--sim', '--seed', '3', 'seed.yaml')).toContain(
    `PASS (--sim --seed 3, trace ${verdicts[2].traceHash})`,
  );
});

test.for([
  ['9..1', 'holds no seed'],
  ['1-5', 'Expected seeds such as 1..200'],
  ['99999999999999999999', 'A seed is at most'],
])('the seeds %s are refused', async ([seeds, reason]) => {
  const { exitCode, stderr } = await (await scratchCli()).attempt(['sim', 'fuzz', '--seeds', seeds]);
  expect(exitCode).toBe(1);
  expect(stderr).toContain(reason);
});
