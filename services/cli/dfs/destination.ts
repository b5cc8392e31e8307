// The rules that copying and moving share about where each source ends up.
import { posix } from 'node:path';
import { isWithin, qualified } from '../../../shared/hdfs/path.ts';
import { PathError, quoted, Reason } from './errors.ts';
import { child, type ExistingItem, expand, type Item, percentEncoded, requireDirectory } from './item.ts';
import type { Shell } from './shell.ts';

/** Removes the last of several operands, which is the destination. A single one goes to the working directory. */
export function takeDestination(operands: string[]): string {
  return (operands.length > 1 ? operands.pop() : undefined) ?? '.';
}

export async function remoteDestination(shell: Shell, operand: string): Promise<Item> {
  const fs = await shell.fileSystems.of(operand);
  const [only, another] = await expand(fs, operand);
  if (!only || another) throw new PathError(operand, 'Too many matches');
  return only;
}

export async function checkDestination(
  destination: Item,
  sourceCount: number,
  overwrite: boolean,
): Promise<void> {
  const { label, status } = destination;
  if (sourceCount > 1) return requireDirectory(destination);
  if (status && !status.isDirectory && !overwrite) throw new PathError(label, Reason.exists);
  if (!status) await requireParent(destination);
}

/** For an item that is missing. If it is spelt as a directory, it counts as its own parent. */
export async function requireParent(item: Item): Promise<void> {
  const { fs, path, label } = item;
  if (!looksLikeDirectory(item) && (await fs.stat(posix.dirname(path)))) return;
  const uri = fs.url + percentEncoded(path);
  throw new PathError(label, uri === label ? Reason.missing : `${Reason.missing}: ${quoted(uri)}`);
}

/** The target's status is yet to be looked up, since an earlier source may take its place. */
export function targetOf(name: string, destination: Item): Item {
  if (!destination.status?.isDirectory && !looksLikeDirectory(destination)) return destination;
  requireDirectory(destination);
  return name === '' ? destination : child(destination, name);
}

export function refuseTargetInsideSource(source: ExistingItem, target: Item): void {
  if (!source.status.isDirectory || source.fs !== target.fs || !isWithin(source.path, target.path)) return;
  if (source.path === target.path)
    throw new PathError(source.label, 'are identical', qualified(target.fs, target.path));
  throw new PathError(source.label, 'is a subdirectory of itself', target.label);
}

function looksLikeDirectory({ label }: Item): boolean {
  return /(^|\/)\.{0,2}$/.test(label);
}
