import { decodeForReading } from '../formats/index.ts';
import type { Shell } from '../shell.ts';
import { printFiles } from './cat.ts';

export function text(shell: Shell, args: readonly string[]): Promise<void> {
  return printFiles(shell, args, (content, { path }) => decodeForReading(content, path));
}
