import { parseXAttrName } from '../../../../shared/hdfs/xattrs.ts';
import { takeOption, takeWord } from '../arguments.ts';
import { asUsage, UsageError } from '../errors.ts';
import { hdfsOf } from '../file-system.ts';
import type { Shell } from '../shell.ts';
import { walk } from '../walk.ts';

const ENCODINGS = new Map<string, (value: Buffer) => string>([
  ['text', (value) => `"${value}"`],
  ['hex', (value) => `0x${value.toString('hex')}`],
  ['base64', (value) => `0s${value.toString('base64')}`],
]);

export async function getfattr(shell: Shell, args: readonly string[]): Promise<void> {
  const words = [...args];
  const name = takeOption(words, '-n');
  const encoding = takeOption(words, '-e') ?? 'text';
  const encode = ENCODINGS.get(encoding.toLowerCase());
  if (!encode) throw new UsageError(`Invalid/unsupported encoding option specified: ${encoding}`);
  const recursive = takeWord(words, (word) => word === '-R') !== undefined;
  const dump = takeWord(words, (word) => word === '-d') !== undefined;
  if (!dump && name === undefined) throw new UsageError("Must specify '-n name' or '-d' option.");
  requireOnePath(words);
  const names = dump || name === undefined ? [] : [name];
  await walk(
    shell,
    words,
    async (item, out) => {
      out.print(`# file: ${item.label}`);
      asUsage(() => names.map(parseXAttrName));
      const xattrs = await hdfsOf(item, 'xattrs').xattrs.get(item.path, names);
      for (const [fullName, value] of inHashMapOrder(xattrs)) {
        out.print(`${names[0] ?? fullName}${value.length > 0 ? `=${encode(value)}` : ''}`);
      }
    },
    { recursive },
  );
}

export async function setfattr(shell: Shell, args: readonly string[]): Promise<void> {
  const words = [...args];
  const added = takeOption(words, '-n');
  const spelt = takeOption(words, '-v');
  const value = spelt === undefined ? undefined : decode(spelt);
  const removed = takeOption(words, '-x');
  if (added !== undefined && removed !== undefined) {
    throw new UsageError("Can not specify both '-n name' and '-x name' option.");
  }
  const name = added ?? removed;
  if (name === undefined) throw new UsageError("Must specify '-n name' or '-x name' option.");
  requireOnePath(words);
  await walk(shell, words, (item) => {
    asUsage(() => parseXAttrName(name));
    const { xattrs } = hdfsOf(item, 'xattrs');
    return added === undefined ? xattrs.remove(item.path, name) : xattrs.set(item.path, name, value);
  });
}

function decode(text: string): Buffer {
  const body = text.slice(2);
  if (/^".*"$/s.test(text)) return Buffer.from(text.slice(1, -1));
  if (/^0s/i.test(text)) return Buffer.from(body, 'base64');
  if (!/^0x/i.test(text)) return Buffer.from(text);
  if (!/^([\da-f]{2})*$/i.test(body)) throw new Error(`${text} is not a whole number of hexadecimal bytes`);
  return Buffer.from(body, 'hex');
}

/** FsShell prints them as they come out of a Java HashMap. */
function inHashMapOrder<T>(map: ReadonlyMap<string, T>): [string, T][] {
  let buckets = 16;
  while (map.size > 0.75 * buckets) buckets *= 2;
  const bucketOf = (key: string): number => {
    const hash = key.split('').reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
    return (hash ^ (hash >>> 16)) & (buckets - 1);
  };
  return [...map].sort(([a], [b]) => bucketOf(a) - bucketOf(b));
}

function requireOnePath(operands: readonly string[]): void {
  if (operands.length === 0) throw new UsageError('<path> is missing.');
  if (operands.length > 1) throw new UsageError('Too many arguments.');
}
