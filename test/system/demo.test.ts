import { expect, test } from 'vitest';
import { attemptCommand, PROJECT_ROOT } from '../support/cli.ts';

test('the demo loses a worker, and still counts and heals', async () => {
  const { exitCode, stdout, stderr } = await attemptCommand(process.execPath, ['examples/demo.js'], {
    cwd: PROJECT_ROOT,
  });
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  expect(stdout).toMatch(/Killed dn\d and nm\d/);
  expect(stdout).toContain('match a plain count');
  expect(stdout).toContain('have 3 replicas again');
});
