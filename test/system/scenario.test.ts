import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { attemptCommand, BUILT_CLI, PROJECT_ROOT, scratchFolder } from '../support/cli.ts';
import { Program } from '../support/program.ts';

const GOOD = 'steps:\n  - write: { path: /a, size: 1k }\n  - expect: { replicas: 3, of: /a }\n';
const BAD = `name: <a> & "b"\n${GOOD}  - expect: { missing: /a }\n`;

/** A working folder with those files, and an empty one for the clusters. */
async function folderWith(files: Record<string, string>) {
  const cwd = await scratchFolder();
  const tmp = join(cwd, 'tmp');
  await mkdir(tmp);
  for (const [name, text] of Object.entries(files)) await writeFile(join(cwd, name), text);
  const start = (...args: string[]) =>
    new Program(process.execPath, [BUILT_CLI, 'scenario', 'run', ...args], { cwd, env: { TMPDIR: tmp } });
  return { cwd, tmp, start };
}

test.for([[[]], [['--sim']]])('a failure exits 1, and the next scenario still runs: %j', async ([mode]) => {
  const { cwd, tmp, start } = await folderWith({ 'bad.yaml': BAD, 'good.yaml': `\ufeff${GOOD}` });
  const run = start('bad.yaml', 'good.yaml', ...mode, '--junit', 'out/junit.xml');
  const { exitCode, stdout } = await run.outcome;
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/s +FAIL expect: { missing: \/a }\nFAIL.* bad.yaml:5: \/a exists\n/);
  expect(stdout).toContain('1 passed, 1 failed');
  expect(await readdir(tmp)).toEqual([]);

  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' });
  const { testsuite } = parser.parse(await readFile(join(cwd, 'out/junit.xml'))).testsuites;
  expect(testsuite).toMatchObject({
    tests: '2',
    failures: '1',
    testcase: [{ name: '<a> & "b"', failure: { message: 'bad.yaml:5: /a exists' } }, { name: 'good.yaml' }],
  });
  expect(testsuite.testcase[1]).not.toHaveProperty('failure');
});

test('an invalid or absent file exits 2 before anything runs', async () => {
  const { start } = await folderWith({ 'good.yaml': GOOD, 'typo.yaml': GOOD.replace('size', 'sise') });
  const { exitCode, stdout, stderr } = await start('good.yaml', 'typo.yaml', 'absent.yaml').outcome;
  expect([exitCode, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/^typo.yaml:2: write.sise: unknown key\nabsent.yaml: ENOENT/);
});

test('an interrupted run leaves no file', async () => {
  const { tmp, start } = await folderWith({ 'long.yaml': `${GOOD}  - wait: 1h\n` });
  const run = start('long.yaml');
  await run.waitFor('stdout', /replicas/);
  expect((await run.stop()).exitCode).toBe(143);
  expect(await readdir(tmp)).toEqual([]);
});

test('a seed gives the same timeline and trace in separate processes', async () => {
  const args = [BUILT_CLI, 'scenario', 'run', '--sim', '--seed', '7', 'test/scenarios/nodemanager-lost.yaml'];
  const run = () => attemptCommand(process.execPath, args, { cwd: PROJECT_ROOT });
  const [first, second] = await Promise.all([run(), run()]);
  expect(first.exitCode).toBe(0);
  expect(first.stdout).toMatch(/PASS \(--sim --seed 7, trace [0-9a-f]{16}\)/);
  expect(second.stdout).toBe(first.stdout);
});
