import { sleep } from '../../../../shared/host/time.ts';
import { parseArguments, parseInteger } from '../arguments.ts';
import { type Content, openContent } from '../content.ts';
import { type ExistingItem, existingFile, type Item, lookUp, parseOperand } from '../item.ts';
import { lookAhead } from '../look-ahead.ts';
import type { Shell } from '../shell.ts';

const EXCERPT_BYTES = 1024;
const DEFAULT_FOLLOW_MS = 5000;

export function cat(shell: Shell, args: readonly string[]): Promise<void> {
  return printFiles(shell, args, (content) => content);
}

export async function printFiles(
  shell: Shell,
  args: readonly string[],
  decode: (content: Content, item: Item) => Content,
): Promise<void> {
  const { flags, operands } = parseArguments(args, { flags: ['ignoreCrc'], least: 1 });
  const open = (item: Item): Promise<Content> => openContent(item, { verifyChecksums: !flags.ignoreCrc });
  await shell.forEach(lookAhead(await shell.expand(operands), open), async ([item, content]) =>
    shell.output.writeAll(decode(await content, item)),
  );
}

export async function head(shell: Shell, args: readonly string[]): Promise<void> {
  const { operands } = parseArguments(args, { least: 1, most: 1 });
  const { fs, path } = await namedFile(shell, operands);
  await shell.output.writeAll((await fs.open(path)).chunks(0, EXCERPT_BYTES));
}

export async function tail(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, options, operands } = parseArguments(args, {
    flags: ['f'],
    options: ['s'],
    least: 1,
    most: 1,
  });
  const pauseMs = flags.f && options.s ? parseInteger(options.s) : 0;
  const { fs, path } = await namedFile(shell, operands);
  let position: number | undefined;
  for (;;) {
    const reader = await fs.open(path);
    position ??= Math.max(reader.length - EXCERPT_BYTES, 0);
    if (position < reader.length) await shell.output.writeAll(reader.chunks(position, reader.length));
    if (!flags.f) return;
    position = reader.length;
    await sleep(shell.environment.host.clock, pauseMs > 0 ? pauseMs : DEFAULT_FOLLOW_MS);
  }
}

/** These two commands take no globs. */
async function namedFile(shell: Shell, [operand = '']: readonly string[]): Promise<ExistingItem> {
  return existingFile(await lookUp(await shell.fileSystems.of(operand), parseOperand(operand).path, operand));
}
