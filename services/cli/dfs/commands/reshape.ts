// Commands that change the content of an existing file.
import { qualified } from '../../../../shared/hdfs/path.ts';
import { parseArguments, takeInteger } from '../arguments.ts';
import type { Content } from '../content.ts';
import { remoteDestination, takeDestination } from '../destination.ts';
import { UsageError } from '../errors.ts';
import { hdfsOf } from '../file-system.ts';
import { existingFile, type Item } from '../item.ts';
import { localItems, STDIN } from '../local-operands.ts';
import { Progress } from '../progress.ts';
import type { Shell } from '../shell.ts';
import { waitUntil } from '../wait.ts';

const CONCAT_USAGE = '<target path> <src path> <src path> ...';

export async function appendToFile(shell: Shell, args: readonly string[]): Promise<void> {
  if (args.length < 2) throw new Error('missing destination argument');
  const { flags, operands } = parseArguments(args, { flags: ['n'], least: 2 });
  const target = await remoteDestination(shell, takeDestination(operands));
  const sources = await localItems(
    shell,
    operands.filter((operand) => operand !== STDIN),
  );

  async function* content(): Content {
    if (operands.includes(STDIN)) {
      if (sources.length > 0) throw new Error('stdin (-) must be the sole input argument when present');
      yield* shell.environment.stdin();
    }
    for (const { fs, path, status } of sources) {
      // The message of Java's NoSuchFileException is the path alone.
      if (!status) throw new Error(path);
      if (status.isDirectory) throw new Error('Is a directory');
      yield* (await fs.open(path)).chunks();
    }
  }

  const hdfs = hdfsOf(target, 'append');
  const progress = new Progress(shell);
  await progress.expect(sources);
  if (!target.status) await hdfs.writeFile(target.path, '', { overwrite: false });
  const writer = await hdfs.append(target.path, { newBlock: flags.n });
  try {
    for await (const piece of progress.counting(content())) await writer.write(piece);
  } finally {
    // Left open, the file would refuse every writer until the lease ran out.
    await writer.close();
  }
}

export async function concat(shell: Shell, args: readonly string[]): Promise<void> {
  const [target, ...sources] = await shell.expand(args);
  if (!target) throw new Error(`Target path not specified. ${CONCAT_USAGE}`);
  if (sources.length < 2) throw new Error(`The number of source paths is less than 2. ${CONCAT_USAGE}`);
  const url = ({ fs, path }: Item): string => qualified(fs, path);
  const unfit = [target, ...sources].find(({ status }) => !status || status.isDirectory);
  if (unfit)
    throw new Error(`${unfit === target ? 'Target path ' : ''}${url(unfit)} does not exist or is not file.`);
  await hdfsOf(target, 'concat').concat(target.path, sources.map(url));
}

export async function truncate(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, operands } = parseArguments(args, { flags: ['w'], least: 2 });
  const length = takeInteger(shell, operands, 'Illegal length, a non-negative integer expected');
  if (length < 0) throw new UsageError('length must be >= 0');
  const { output } = shell;
  const recovering: Item[] = [];
  // One at a time, because a file that is too short must spare all that follow it.
  await shell.forEach(await shell.expand(operands), async (item) => {
    const { sizeBytes } = existingFile(item).status;
    if (length > sizeBytes) {
      throw new UsageError(
        `Cannot truncate to a larger file size. Current size: ${sizeBytes}, truncate size: ${length}.`,
      );
    }
    const change = `${item.label} to length: ${length}`;
    if (await hdfsOf(item, 'truncate').truncate(item.path, length)) output.print(`Truncated ${change}`);
    else if (flags.w) recovering.push(item);
    else
      output.print(
        `Truncating ${change}. Wait for block recovery to complete before further updating this file.`,
      );
  });
  for (const item of recovering) {
    output.print(`Waiting for ${item.label} ...`);
    await waitUntil(shell, () => hdfsOf(item, 'truncate').isFileClosed(item.path));
    output.print(`Truncated ${item.label} to length: ${length}`);
  }
}
