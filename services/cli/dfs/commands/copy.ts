import { parseArguments, parseInteger } from '../arguments.ts';
import { Copier } from '../copier.ts';
import { remoteDestination, takeDestination, targetOf } from '../destination.ts';
import { PathError } from '../errors.ts';
import { type Item, lookUp, parseOperand, withStatus } from '../item.ts';
import type { Shell } from '../shell.ts';

const DEFAULT_FILES_AT_ONCE = 32;
const STDIN = '-';

export async function put(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, options, operands } = parseArguments(args, {
    flags: ['f', 'p', 'l', 'd'],
    options: ['t', 'q'],
    least: 1,
  });
  const copier = new Copier(shell, {
    filesAtOnce: filesAtOnce(options),
    overwrite: flags.f,
    preserve: flags.p,
    direct: flags.d,
    create: flags.l && { lazyPersist: true, replication: 1 },
  });
  const destination = await remoteDestination(shell, takeDestination(operands));
  if (operands.length === 1 && operands[0] === STDIN) {
    const target = await withStatus(targetOf(STDIN, destination));
    return copier.copyStream(async () => shell.environment.stdin(), target);
  }
  const sources: Item[] = [];
  await shell.forEach(operands, async (operand) => {
    sources.push(await localItem(shell, operand));
  });
  await copier.copyAll(sources, destination);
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
    preserve: flags.p,
    verifyChecksums: !flags.ignoreCrc,
    writeChecksums: flags.crc,
  });
  const destination = await localItem(shell, takeDestination(operands));
  await copier.copyAll(await shell.expand(operands), destination);
}

/** No copies wait in a queue here, so its size (-q) is only checked. */
function filesAtOnce({ t, q }: { t?: string; q?: string }): number {
  const count = t === undefined ? DEFAULT_FILES_AT_ONCE : Math.max(parseInteger(t), 1);
  if (q !== undefined) parseInteger(q);
  return count;
}

/** The user's own shell has expanded any glob already, so the name is taken as it is. */
async function localItem(shell: Shell, operand: string): Promise<Item> {
  const isUrl = /^\w+:\//.test(operand);
  const { scheme = 'file', path } = isUrl || operand === '' ? parseOperand(operand) : { path: operand };
  if (scheme !== 'file') throw new PathError(operand, 'Is not a local path');
  return lookUp(await shell.fileSystems.local(), path);
}
