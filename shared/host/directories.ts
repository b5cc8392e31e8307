import { posix } from 'node:path';
import type { Disk } from './host.ts';

/** Like `makeDirectory`, but a power loss undoes neither the folder nor the parents that it needed. */
export async function makeDirectoryDurably(disk: Disk, path: string): Promise<void> {
  if (await disk.stat(path)) return;
  const parent = posix.dirname(path);
  await makeDirectoryDurably(disk, parent);
  await disk.makeDirectory(path);
  await disk.syncDirectory(parent);
}
