import { posix } from 'node:path';
import { qualified } from '../../../../shared/hdfs/path.ts';
import { parseArguments } from '../arguments.ts';
import { PathError, Reason } from '../errors.ts';
import { requireDirectory } from '../item.ts';
import type { Shell } from '../shell.ts';
import { visitAll } from '../walk.ts';

export async function mkdir(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, operands } = parseArguments(args, { flags: ['p'], least: 1 });
  await visitAll(shell, await shell.expand(operands), async (item) => {
    const { fs, path } = item;
    if (item.status) {
      requireDirectory(item);
      if (!flags.p) throw new PathError(item.label, Reason.exists);
      return;
    }
    const parent = posix.dirname(path);
    if (!flags.p && !(await fs.stat(parent))) throw new PathError(qualified(fs, parent), Reason.missing);
    await fs.mkdirs(path);
  });
}
