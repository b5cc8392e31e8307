import { parseArguments } from '../arguments.ts';
import { PathError, Reason } from '../errors.ts';
import { existing } from '../item.ts';
import type { Shell } from '../shell.ts';

export async function cat(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, operands } = parseArguments(args, { flags: ['ignoreCrc'], least: 1 });
  await shell.forEach(await shell.expand(operands), async (item) => {
    if (existing(item).status.isDirectory) throw new PathError(item.label, Reason.isDirectory);
    const reader = await item.fs.open(item.path, { verifyChecksums: !flags.ignoreCrc });
    for await (const chunk of reader.chunks()) await shell.output.write(chunk);
  });
}
