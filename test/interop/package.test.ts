import { cp, mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning } from '../../shared/host/real/process-table.ts';
import { PROJECT_ROOT, scratchCli, scratchFolder } from '../support/cli.ts';
import { runTool } from '../support/program.ts';

const JOB = `
import { createContext } from 'minidoop/engine';

const shortest: number = 2;
const sc = await createContext();
const words = sc.textFile(process.argv[2]!).flatMap((line) => line.split(' ')).filter((word) => word.length >= shortest);
const counts: (readonly [string, number])[] = await words.map((word) => [word, 1]).reduceByKey((a, b) => a + b).collect();
console.log(JSON.stringify(counts));
await sc.stop();
`;

async function run(cwd: string, command: string, ...args: string[]) {
  return (await runTool(command, args, { cwd })).stdout;
}

/** Packs a copy, because packing rebuilds dist/, which other tests are running from. */
async function tarball() {
  const copy = await scratchFolder();
  for (const name of [
    'package.json',
    'tsconfig.json',
    'README.md',
    'scripts',
    'services',
    'shared',
    'configs',
    'examples',
  ]) {
    await cp(join(PROJECT_ROOT, name), join(copy, name), { recursive: true });
  }
  await symlink(join(PROJECT_ROOT, 'node_modules'), join(copy, 'node_modules'));
  return join(copy, (await run(copy, 'npm', 'pack', '--silent')).trim());
}

test('the packed package runs a job of its user, and leaves no process', async () => {
  const project = join(await scratchFolder(), 'project');
  await mkdir(project);
  await writeFile(join(project, 'package.json'), '{ "type": "module" }');
  await run(project, 'npm', 'install', await tarball(), '@types/node@26');
  await writeFile(join(project, 'job.ts'), JOB);
  await writeFile(join(project, 'in.txt'), 'to be or not\nto be a bee\n');
  const strict = ['--noEmit', '--strict', '--module', 'nodenext', '--types', 'node'];
  await run(project, join(PROJECT_ROOT, 'node_modules/.bin/tsc'), ...strict, 'job.ts');

  const { dir, minidoop, up } = await scratchCli(join(project, 'node_modules/.bin/minidoop'));
  const { pid } = await up();
  await minidoop('dfs', '-put', join(project, 'in.txt'), '/in.txt');
  const counts = JSON.parse(await minidoop('submit', join(project, 'job.ts'), '/in.txt'));
  expect(Object.fromEntries(counts)).toEqual({ be: 2, bee: 1, not: 1, or: 1, to: 2 });
  await minidoop('down');

  expect(isRunning(pid)).toBe(false);
  // With `e`, ps shows each process's environment, where a container has its folder.
  expect(await run(project, 'ps', 'axeww')).not.toContain(dir);
});
