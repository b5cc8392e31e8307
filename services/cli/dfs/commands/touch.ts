import { parseArguments, takeOption } from '../arguments.ts';
import { joined } from '../content.ts';
import { requireParent } from '../destination.ts';
import { PathError, UsageError } from '../errors.ts';
import { localTimeMs } from '../format.ts';
import { existingFile } from '../item.ts';
import type { Shell } from '../shell.ts';
import { visitAll } from '../walk.ts';

export async function touchz(shell: Shell, args: readonly string[]): Promise<void> {
  const { operands } = parseArguments(args, { least: 1 });
  await visitAll(shell, await shell.expand(operands), async (item) => {
    if (!item.status) await requireParent(item);
    else if (existingFile(item).status.sizeBytes > 0)
      throw new PathError(item.label, 'Not a zero-length file');
    await item.fs.writeFile(item.path, joined());
  });
}

export async function touch(shell: Shell, args: readonly string[]): Promise<void> {
  const words = [...args];
  const timestamp = takeOption(words, '-t');
  const { flags, operands } = parseArguments(words, { flags: ['a', 'm', 'c'], least: 1 });
  const timeMs = timestamp === undefined ? Date.now() : parseTimestamp(timestamp);
  const times = {
    modifiedMs: flags.a && !flags.m ? undefined : timeMs,
    accessedMs: flags.m && !flags.a ? undefined : timeMs,
  };
  await visitAll(shell, await shell.expand(operands), async (item) => {
    const { fs, path, status } = item;
    if (!status) {
      await requireParent(item);
      if (flags.c) return;
      await fs.writeFile(path, joined());
    }
    if (status || timestamp !== undefined) await fs.setTimes(path, times);
  });
}

function parseTimestamp(text: string): number {
  const [, ...fields] = /^(\d{4})(\d\d)(\d\d?):(\d\d)(\d\d)(\d\d?)/.exec(text) ?? [];
  if (fields.length > 0) return localTimeMs(fields);
  throw new UsageError(
    `Unable to parse the specified timestamp ${text}. The expected format is yyyyMMdd:HHmmss`,
  );
}
