// The rules that keep services on their Host have to fire, or simulated runs would drift unnoticed.
import { cp, mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { attemptCommand, PROJECT_ROOT, scratchFolder } from '../support/cli.ts';

const OFFENDER = `import { readFileSync } from 'node:fs';
import { other } from '../datanode/other.ts';
let calls = 0;
export const f = () => [readFileSync, other, calls++, Date.now(), Math.random(), setTimeout];
`;

test('a service that reaches past its Host is refused', async () => {
  const cwd = await scratchFolder();
  for (const name of ['biome.json', '.dependency-cruiser.cjs', '.gitignore', 'scripts/lint']) {
    await cp(join(PROJECT_ROOT, name), join(cwd, name), { recursive: true });
  }
  await symlink(join(PROJECT_ROOT, 'node_modules'), join(cwd, 'node_modules'));
  for (const service of ['namenode', 'datanode'])
    await mkdir(join(cwd, 'services', service), { recursive: true });
  await writeFile(join(cwd, 'services/namenode/offender.ts'), OFFENDER);
  await writeFile(join(cwd, 'services/datanode/other.ts'), 'export const other = 1;\n');
  const tool = (name: string, ...args: string[]) =>
    attemptCommand(join(cwd, 'node_modules/.bin', name), args, { cwd });

  const { stderr } = await tool('biome', 'lint', '--colors=off', 'services');
  for (const complaint of ['variable Date', 'variable setTimeout', 'Use host.random', 'module-level state']) {
    expect(stderr).toContain(complaint);
  }
  const { stdout } = await tool('depcruise', 'services');
  for (const rule of ['services-stay-on-host', 'daemons-meet-on-the-wire']) expect(stdout).toContain(rule);
});
