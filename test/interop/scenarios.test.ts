import { expect, test, vi } from 'vitest';
import { BUILT_CLI, PROJECT_ROOT } from '../support/cli.ts';
import { runTool } from '../support/program.ts';
import { SHIPPED_SCENARIOS } from '../support/scenarios.ts';

async function expectToPass(...args: string[]) {
  const command = [BUILT_CLI, 'scenario', 'run', ...args];
  const { stdout, stderr } = await runTool(process.execPath, command, { cwd: PROJECT_ROOT });
  expect(stdout).toContain('1 passed, 0 failed');
  expect(stderr).toBe('');
}

test.for(SHIPPED_SCENARIOS)('%s passes on a real cluster', (path) => expectToPass(path));

// Much of a scenario is waiting, for a dead node to be noticed.
vi.setConfig({ maxConcurrency: 2 });

test.concurrent.for(SHIPPED_SCENARIOS)('%s passes with a process a daemon', (path) =>
  expectToPass('--processes', path),
);
