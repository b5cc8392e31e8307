import { PathError } from './errors.ts';
import { type Item, lookUp, parseOperand } from './item.ts';
import type { Shell } from './shell.ts';

export const STDIN = '-';

/** The user's own shell has expanded any glob already, so the name is taken as it is. */
export async function localItem(shell: Shell, operand: string): Promise<Item> {
  const isUrl = /^\w+:\//.test(operand);
  const { scheme = 'file', path } = isUrl || operand === '' ? parseOperand(operand) : { path: operand };
  if (scheme !== 'file') throw new PathError(operand, 'Is not a local path');
  return lookUp(await shell.fileSystems.local(), path);
}

export async function localItems(shell: Shell, operands: readonly string[]): Promise<Item[]> {
  const items: Item[] = [];
  await shell.forEach(operands, async (operand) => {
    items.push(await localItem(shell, operand));
  });
  return items;
}
