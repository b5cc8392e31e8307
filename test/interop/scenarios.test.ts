import { expect, test } from 'vitest';
import { BUILT_CLI, PROJECT_ROOT } from '../support/cli.ts';
import { runTool } from '../support/program.ts';
import { SHIPPED_SCENARIOS } from '../support/scenarios.ts';

test.for(SHIPPED_SCENARIOS)('%s passes on a real cluster', async (path) => {
  const args = [BUILT_CLI, 'scenario', 'run', path];
  const { stdout, stderr } = await runTool(process.execPath, args, { cwd: PROJECT_ROOT });
  expect(stdout).toContain('1 passed, 0 failed');
  expect(stderr).toBe('');
});
