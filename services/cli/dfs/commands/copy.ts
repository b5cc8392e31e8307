import { parseArguments, parseInteger, takeWord } from '../arguments.ts';
import { writeChecksumFile } from '../checksum-file.ts';
import { type Content, openContent } from '../content.ts';
import { Copier } from '../copier.ts';
import { remoteDestination, takeDestination, targetOf } from '../destination.ts';
import { PathError, Reason, UsageError } from '../errors.ts';
import { children, existing, sorted, withStatus } from '../item.ts';
import { localItem, localItems, STDIN } from '../local-operands.ts';
import { lookAhead } from '../look-ahead.ts';
import { type Attribute, BASIC_ATTRIBUTES, parseAttributes } from '../preserve.ts';
import { Progress } from '../progress.ts';
import type { Shell } from '../shell.ts';
import { visitAll } from '../walk.ts';

const DEFAULT_FILES_AT_ONCE = 32;

export async function put(shell: Shell, args: readonly string[], removeSources = false): Promise<void> {
  const { flags, options, operands } = parseArguments(args, {
    flags: ['f', 'p', 'l', 'd'],
    options: ['t', 'q'],
    least: 1,
  });
  const copier = new Copier(shell, {
    filesAtOnce: filesAtOnce(options),
    overwrite: flags.f,
    preserve: flags.p && BASIC_ATTRIBUTES,
    direct: flags.d,
    create: flags.l && { lazyPersist: true, replication: 1 },
    removeSources,
  });
  const destination = await remoteDestination(shell, takeDestination(operands));
  if (operands.length === 1 && operands[0] === STDIN) {
    const target = await withStatus(targetOf(STDIN, destination));
    return copier.copyStream(async () => shell.environment.stdin(), target);
  }
  await copier.copyAll(await localItems(shell, operands), destination);
}

export async function moveFromLocal(shell: Shell, args: readonly string[]): Promise<void> {
  if (args.includes('-t')) throw new UsageError('Illegal option -t');
  await put(shell, args, true);
}

/** Hadoop lists this command and refuses it. A script that works here must work there too. */
export async function moveToLocal(): Promise<void> {
  throw new Error("Option '-moveToLocal' is not implemented yet.");
}

export async function get(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, options, operands } = parseArguments(args, {
    flags: ['f', 'p', 'crc', 'ignoreCrc'],
    options: ['t', 'q'],
    least: 1,
  });
  const copier = new Copier(shell, {
    filesAtOnce: filesAtOnce(options),
    overwrite: flags.f,
    preserve: flags.p && BASIC_ATTRIBUTES,
    verifyChecksums: !flags.ignoreCrc,
    writeChecksums: flags.crc,
  });
  const destination = await localItem(shell, takeDestination(operands));
  await copier.copyAll(await shell.expand(operands), destination);
}

export async function cp(shell: Shell, args: readonly string[]): Promise<void> {
  const words = [...args];
  const preserve = attributesOf(takeWord(words, (word) => word.startsWith('-p')));
  const { flags, options, operands } = parseArguments(words, {
    flags: ['f', 'd'],
    options: ['t', 'q'],
    least: 2,
  });
  const copyOptions = { filesAtOnce: filesAtOnce(options), overwrite: flags.f, direct: flags.d, preserve };
  const destination = await remoteDestination(shell, takeDestination(operands));
  const copier = new Copier(shell, { ...copyOptions, writeChecksums: destination.fs.url === 'file://' });
  await copier.copyAll(await shell.expand(operands), destination);
}

export async function getmerge(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, operands } = parseArguments(args, { flags: ['nl', 'skip-empty-file'], least: 2 });
  const target = await localItem(shell, takeDestination(operands));
  if (target.status?.isDirectory) throw new PathError(target.label, Reason.isDirectory);
  const items = await shell.expand(operands);
  const groups = await visitAll(shell, items, async (item) =>
    existing(item).status.isDirectory ? sorted(await children(item)) : [existing(item)],
  );
  if (items.some(({ status }) => !status)) return;
  const files = groups.flat().filter(({ status }) => !status.isDirectory);

  async function* merged(): Content {
    const wanted = files.filter(({ status }) => status.sizeBytes > 0 || !flags['skip-empty-file']);
    for (const [, content] of lookAhead(wanted, openContent)) {
      yield* await content;
      if (flags.nl) yield Buffer.from('\n');
    }
  }
  const progress = new Progress(shell);
  await progress.expect(files);
  await target.fs.writeFile(target.path, progress.counting(merged()));
  // A device, such as /dev/stdout, can have no file beside it.
  if (!target.path.startsWith('/dev/')) await writeChecksumFile(target.path);
}

/** Takes `-p` or, say, `-ptx`. */
function attributesOf(flag: string | undefined): readonly Attribute[] | undefined {
  if (flag === undefined) return undefined;
  return flag === '-p' ? BASIC_ATTRIBUTES : parseAttributes(flag.slice('-p'.length));
}

/** No copies wait in a queue here, so its size (-q) is only checked. */
function filesAtOnce({ t, q }: { t?: string; q?: string }): number {
  const count = t === undefined ? DEFAULT_FILES_AT_ONCE : Math.max(parseInteger(t), 1);
  if (q !== undefined) parseInteger(q);
  return count;
}
