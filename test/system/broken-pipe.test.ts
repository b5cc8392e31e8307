import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { attemptCommand, BUILT_CLI, scratchFolder } from '../support/cli.ts';

test('as in FsShell, -cat fails when its reader leaves early', async () => {
  const cwd = await scratchFolder();
  await writeFile(join(cwd, 'large'), Buffer.alloc(4 * 2 ** 20, 'x'));
  const script = 'set -o pipefail; "$0" "$1" dfs -cat "file://$PWD/large" | head -c 1';
  const options = { cwd, env: { MINIDOOP_DIR: join(cwd, 'cluster') } };
  expect(await attemptCommand('bash', ['-c', script, process.execPath, BUILT_CLI], options)).toMatchObject({
    exitCode: 1,
    stdout: 'x',
    stderr: 'cat: Unable to write to output stream.\n',
  });
});
