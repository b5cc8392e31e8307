// Commands that tell one fact about each path.
import { type FileStatus, HdfsClient } from '../../../../shared/hdfs/index.ts';
import { AccessControlException, FileNotFoundException } from '../../../../shared/protocol/exceptions.ts';
import { parseArguments } from '../arguments.ts';
import { UsageError } from '../errors.ts';
import { formatMode } from '../format.ts';
import { type ExistingItem, existing, existingFile } from '../item.ts';
import type { Shell } from '../shell.ts';
import { visitAll, walk } from '../walk.ts';

const FIELDS: Readonly<Record<string, (status: FileStatus) => string | number>> = {
  a: ({ mode }) => mode.toString(8),
  A: ({ mode }) => formatMode(mode),
  b: ({ sizeBytes }) => sizeBytes,
  F: ({ isDirectory }) => (isDirectory ? 'directory' : 'regular file'),
  g: ({ group }) => group,
  n: ({ name }) => name,
  o: ({ blockSizeBytes }) => blockSizeBytes,
  r: ({ replication }) => replication,
  u: ({ owner }) => owner,
  x: ({ accessedMs }) => formatUtc(accessedMs),
  X: ({ accessedMs }) => accessedMs,
  y: ({ modifiedMs }) => formatUtc(modifiedMs),
  Y: ({ modifiedMs }) => modifiedMs,
};

const TESTS = {
  e: () => true,
  d: ({ status }) => status.isDirectory,
  f: ({ status }) => !status.isDirectory,
  s: ({ status }) => status.sizeBytes > 0,
  z: ({ status }) => status.sizeBytes === 0,
  r: ({ fs, path }) => isGranted(fs.access(path, 'r--')),
  w: ({ fs, path }) => isGranted(fs.access(path, '-w-')),
} satisfies Record<string, (item: ExistingItem) => boolean | Promise<boolean>>;
const TEST_FLAGS = Object.keys(TESTS) as (keyof typeof TESTS)[];

export async function stat(shell: Shell, args: readonly string[]): Promise<void> {
  const syntax = { flags: ['R'], least: 1 } as const;
  const { flags, operands } = parseArguments(args, syntax);
  const format = (operands[0]?.includes('%') && operands.shift()) || '%y';
  const fill = (status: FileStatus): string =>
    format.replace(/%(.?)/gs, (_, letter: string) => `${FIELDS[letter]?.(status) ?? letter}`);
  const paths = parseArguments(operands, syntax).operands;
  await walk(shell, paths, ({ status }, out) => out.print(fill(status)), { recursive: flags.R });
}

export async function test(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, operands } = parseArguments(args, { flags: TEST_FLAGS, least: 1, most: 1 });
  const [flag, another] = TEST_FLAGS.filter((name) => flags[name]);
  if (!flag) throw new UsageError('No test flag given');
  if (another) throw new UsageError('Only one test flag is allowed');
  await visitAll(shell, await shell.expand(operands), async (item) => {
    if (!item.status || !(await TESTS[flag](existing(item)))) shell.hasFailed = true;
  });
}

export async function checksum(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, operands } = parseArguments(args, { flags: ['v'], least: 1 });
  await walk(shell, operands, async (item, out) => {
    const { fs, path, label, status } = existingFile(item);
    const sum = fs instanceof HdfsClient ? await fs.checksum(path) : undefined;
    const columns = [label, sum ? `${sum.algorithm}\t${sum.bytes.toString('hex')}` : 'NONE'];
    if (flags.v) columns.push(`BlockSize=${status.blockSizeBytes}`);
    out.print(columns.join('\t'));
  });
}

async function isGranted(check: Promise<void>): Promise<boolean> {
  try {
    await check;
    return true;
  } catch (error) {
    if (AccessControlException.is(error) || FileNotFoundException.is(error)) return false;
    throw error;
  }
}

function formatUtc(timeMs: number): string {
  return new Date(timeMs).toISOString().replace(/T(.*)\..*/, ' $1');
}
