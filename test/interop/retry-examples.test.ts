// The examples of users' own tests, run as their comments say.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUILT_CLI, PROJECT_ROOT } from '../support/cli.ts';
import { installPython, runTool } from './harness/index.ts';

const cwd = join(PROJECT_ROOT, 'examples/retries');

test('the pytest example passes', async () => {
  const { python } = await installPython();
  const pytest = [python, '-B', '-m', 'pytest', '-p', 'no:cacheprovider'];
  const { stdout } = await runTool(process.execPath, [BUILT_CLI, 'run', '--', ...pytest], { cwd });
  expect(stdout).toContain('4 passed');
});

test('the vitest example passes', async () => {
  const vitest = join(PROJECT_ROOT, 'node_modules/.bin/vitest');
  const { stdout } = await runTool(vitest, ['run', '--no-cache', '--reporter', 'tap-flat'], { cwd });
  expect(stdout.match(/^ok /gm)).toHaveLength(4);
});
