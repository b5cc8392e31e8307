import type { HdfsClient } from '../../../../shared/hdfs/index.ts';
import { qualified } from '../../../../shared/hdfs/path.ts';
import { PathError, UsageError } from '../errors.ts';
import { hdfsOf } from '../file-system.ts';
import { requireDirectory } from '../item.ts';
import type { Shell } from '../shell.ts';

export async function createSnapshot(shell: Shell, args: readonly string[]): Promise<void> {
  const [directory, name, surplus] = args;
  if (directory === undefined) throw new UsageError('<snapshotDir> is missing.');
  if (surplus !== undefined) throw new UsageError('Too many arguments.');
  await inDirectory(
    shell,
    directory,
    async (hdfs, path) => `Created snapshot ${await hdfs.snapshots.create(path, name)}`,
  );
}

export async function deleteSnapshot(shell: Shell, args: readonly string[]): Promise<void> {
  const [directory = '', name = ''] = exactly(2, args);
  await inDirectory(shell, directory, async (hdfs, path) => {
    await hdfs.snapshots.delete(path, name);
    return `Deleted snapshot ${name} under ${qualified(hdfs, path)}`;
  });
}

export async function renameSnapshot(shell: Shell, args: readonly string[]): Promise<void> {
  const [directory = '', oldName = '', newName = ''] = exactly(3, args);
  await inDirectory(shell, directory, async (hdfs, path) => {
    await hdfs.snapshots.rename(path, oldName, newName);
    return `Renamed snapshot ${oldName} to ${newName} under ${qualified(hdfs, path)}`;
  });
}

function exactly(count: number, args: readonly string[]): readonly string[] {
  if (args.length !== count) throw new UsageError('Incorrect number of arguments.');
  return args;
}

/** Prints what `act` resolves to. */
async function inDirectory(
  shell: Shell,
  operand: string,
  act: (hdfs: HdfsClient, path: string) => Promise<string>,
): Promise<void> {
  const [item, another] = await shell.expand([operand]);
  if (!item) return;
  if (another) throw new PathError(operand, 'Too many matches');
  requireDirectory(item);
  shell.output.print(await act(hdfsOf(item, 'snapshots'), item.path));
}
