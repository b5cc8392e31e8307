import { setting } from '../../../../shared/config/configuration.ts';
import { integer } from '../../../../shared/config/values.ts';
import { asError } from '../../../../shared/util/errors.ts';
import { parseArguments } from '../arguments.ts';
import { PathError, Reason } from '../errors.ts';
import { existing, type Item } from '../item.ts';
import type { Shell } from '../shell.ts';
import { moveToTrash } from '../trash.ts';

const safeFileCount = setting('hadoop.shell.safely.delete.limit.num.files', integer, '100');

export async function rm(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, operands } = parseArguments(args, {
    flags: ['f', 'r', 'R', 'skipTrash', 'safely'],
    least: 1,
  });
  const recursive = flags.r ?? flags.R;
  await shell.forEach(await shell.expand(operands, { allowNoMatch: flags.f }), async (item) => {
    if (!item.status && flags.f) return;
    if (existing(item).status.isDirectory && !recursive) throw new PathError(item.label, Reason.isDirectory);
    if (!flags.skipTrash && (await moveToTrash(shell, item).catch(suggestSkipping))) return;
    if (flags.safely && !(await isSafeOrConfirmed(shell, item))) return;
    if (!(await item.fs.delete(item.path, { recursive }))) throw new PathError(item.label, Reason.unknown);
    shell.output.print(`Deleted ${item.label}`);
  });
}

function suggestSkipping(cause: unknown): never {
  throw new Error(`${asError(cause).message}. Consider using -skipTrash option`, { cause });
}

async function isSafeOrConfirmed(shell: Shell, { fs, path }: Item): Promise<boolean> {
  const limit = shell.environment.config.get(safeFileCount);
  if (limit <= 0) return true;
  const { files } = await fs.contentSummary(path);
  if (files <= limit || (await shell.confirm(`Proceed deleting ${files} files?`))) return true;
  shell.output.warn('Delete aborted at user request.\n\n');
  return false;
}
