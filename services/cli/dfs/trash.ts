import { posix } from 'node:path';
import { setting } from '../../../shared/config/configuration.ts';
import { decimal } from '../../../shared/config/values.ts';
import { childPath, isWithin } from '../../../shared/hdfs/path.ts';
import type { FileSystem } from './file-system.ts';
import { formatTime } from './format.ts';
import { type Item, qualified } from './item.ts';
import type { Shell } from './shell.ts';

const intervalMinutes = setting('fs.trash.interval', decimal, '0');

/** False when there is no trash, or the item is in it already. */
export async function moveToTrash(shell: Shell, { fs, path }: Item): Promise<boolean> {
  const isEnabled = (await fs.trashIntervalMs()) > 0 || shell.environment.config.get(intervalMinutes) > 0;
  const root = childPath(fs.homeDirectory, '.Trash');
  if (!isEnabled || isWithin(root, path)) return false;
  if (isWithin(path, root)) {
    throw new Error(`Cannot move "${qualified(fs, path)}" to the trash, as it contains the trash`);
  }
  const target = await freePath(fs, `${root}/Current${path}`);
  await fs.mkdirs(posix.dirname(target), { mode: 0o700 });
  await fs.rename(path, target, { toTrash: true });
  const moved = `Moved: '${qualified(fs, path)}' to trash at: ${qualified(fs, target)}`;
  shell.output.warn(`${formatTime(Date.now())} INFO fs.TrashPolicyDefault: ${moved}\n`);
  return true;
}

/** Where something that was trashed earlier is in the way, the name gets the time added to it. */
async function freePath(fs: FileSystem, wanted: string): Promise<string> {
  const names = wanted.split('/').slice(1);
  let path = '/';
  for (const [depth, name] of names.entries()) {
    const status = await fs.stat(childPath(path, name));
    const isInTheWay = status && (!status.isDirectory || depth === names.length - 1);
    path = childPath(path, isInTheWay ? `${name}${Date.now()}` : name);
  }
  return path;
}
