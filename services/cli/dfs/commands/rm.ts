import { setting } from '../../../../shared/config/configuration.ts';
import { integer } from '../../../../shared/config/values.ts';
import { qualified } from '../../../../shared/hdfs/path.ts';
import { FileNotFoundException, HadoopError } from '../../../../shared/protocol/exceptions.ts';
import { asError } from '../../../../shared/util/errors.ts';
import { parseArguments } from '../arguments.ts';
import { PathError, Reason } from '../errors.ts';
import { existing, type Item, requireDirectory } from '../item.ts';
import type { Printer } from '../output.ts';
import type { Shell } from '../shell.ts';
import { trashIntervalMs, trashLogLine } from '../trash.ts';
import { visitAll, walk } from '../walk.ts';

const safeFileCount = setting('hadoop.shell.safely.delete.limit.num.files', integer, '100');

export async function rm(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, operands } = parseArguments(args, {
    flags: ['f', 'r', 'R', 'skipTrash', 'safely'],
    least: 1,
  });
  const recursive = flags.r ?? flags.R;
  const remove = async (item: Item, out: Printer): Promise<void> => {
    if (!item.status && flags.f) return;
    if (existing(item).status.isDirectory && !recursive) throw new PathError(item.label, Reason.isDirectory);
    if (!flags.skipTrash && (await moveToTrash(shell, item, out))) return;
    if (flags.safely && !(await isSafeOrConfirmed(shell, item))) return;
    if (!(await item.fs.delete(item.path, { recursive }))) throw new PathError(item.label, Reason.unknown);
    out.print(`Deleted ${item.label}`);
  };
  const items = await shell.expand(operands, { allowNoMatch: flags.f });
  // Questions have to come one at a time.
  if (flags.safely) await shell.forEach(items, (item) => remove(item, shell.output));
  else await visitAll(shell, items, remove);
}

export async function rmdir(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, operands } = parseArguments(args, { flags: ['-ignore-fail-on-non-empty'], least: 1 });
  await walk(shell, operands, async (item) => {
    const { fs, path, label } = item;
    requireDirectory(item);
    if ((await fs.list(path)).length > 0) {
      if (!flags['-ignore-fail-on-non-empty']) throw new PathError(label, 'Directory is not empty');
    } else if (!(await fs.delete(path))) throw new PathError(label, Reason.unknown);
  });
}

/** False when there is no trash, or the item is in it already. */
async function moveToTrash(shell: Shell, { fs, path }: Item, out: Printer): Promise<boolean> {
  if ((await trashIntervalMs(shell, fs)) <= 0) return false;
  const target = await fs.trash.add(path).catch(suggestSkipping);
  if (target === undefined) return false;
  out.warn(trashLogLine(`Moved: '${qualified(fs, path)}' to trash at: ${qualified(fs, target)}`));
  return true;
}

/** Where the NameNode refused, FsShell's advice is cut off with the stack trace. */
function suggestSkipping(thrown: unknown): never {
  const error = asError(thrown);
  if (FileNotFoundException.is(error) || error.cause instanceof HadoopError) throw error;
  throw new Error(`${error.message}. Consider using -skipTrash option`, { cause: error });
}

async function isSafeOrConfirmed(shell: Shell, { fs, path }: Item): Promise<boolean> {
  const limit = shell.environment.config.get(safeFileCount);
  if (limit <= 0) return true;
  const { files } = await fs.contentSummary(path);
  if (files <= limit || (await shell.confirm(`Proceed deleting ${files} files?`))) return true;
  shell.output.warn('Delete aborted at user request.\n\n');
  return false;
}
