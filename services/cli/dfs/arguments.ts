import { UsageError } from './errors.ts';
import type { Shell } from './shell.ts';

export type Syntax<Flag extends string, Option extends string> = Readonly<{
  flags?: readonly Flag[];
  /** These take a value. */
  options?: readonly Option[];
  least?: number;
  most?: number;
  /** Takes an unknown flag for an operand. */
  keepsUnknown?: boolean;
}>;

export type Arguments<Flag extends string, Option extends string> = Readonly<{
  flags: Partial<Record<Flag, true>>;
  options: Partial<Record<Option, string>>;
  operands: string[];
}>;

/** FsShell's rules: flags come first, and each has a dash of its own. */
export function parseArguments<const Flag extends string = never, const Option extends string = never>(
  args: readonly string[],
  syntax: Syntax<Flag, Option>,
): Arguments<Flag, Option> {
  const { least = 0, most = Number.POSITIVE_INFINITY } = syntax;
  const parsed: Arguments<Flag, Option> = { flags: {}, options: {}, operands: [...args] };
  const { operands } = parsed;
  const unknown: string[] = [];
  while (/^-./.test(operands[0] ?? '')) {
    const word = operands.shift() ?? '';
    const flag = syntax.flags?.find((name) => word === `-${name}`);
    const option = syntax.options?.find((name) => word === `-${name}`);
    const valueFollows = operands.length > least && !operands[0]?.startsWith('-');
    if (flag) parsed.flags[flag] = true;
    else if (option) parsed.options[option] = valueFollows ? operands.shift() : '';
    else if (syntax.keepsUnknown) unknown.push(word);
    else throw new UsageError(`Illegal option ${word}`);
  }
  operands.unshift(...unknown);
  const count = operands.length;
  if (count < least) throw new UsageError(`Not enough arguments: expected ${least} but got ${count}`);
  if (count > most) throw new UsageError(`Too many arguments: expected ${most} but got ${count}`);
  return parsed;
}

/** Removes the first word that fits, wherever it stands. Some commands find their flags this way. */
export function takeWord(words: string[], fits: (word: string) => boolean): string | undefined {
  const index = words.findIndex(fits);
  return index < 0 ? undefined : words.splice(index, 1)[0];
}

/** Like `takeWord`, for an option and its value. */
export function takeOption(words: string[], option: string): string | undefined {
  const index = words.indexOf(option);
  if (index < 0) return undefined;
  const [, value] = words.splice(index, 2);
  if (value === undefined) throw new UsageError(`option ${option} requires 1 argument.`);
  return value;
}

/** Removes the first operand. `complaint` comes before the usual message. */
export function takeInteger(shell: Shell, operands: string[], complaint: string, most?: number): number {
  try {
    return parseInteger(operands.shift() ?? '', most);
  } catch (error) {
    shell.warn(complaint);
    throw error;
  }
}

export function parseInteger(text: string, most = Number.POSITIVE_INFINITY): number {
  if (!/^[+-]?\d+$/.test(text)) throw new UsageError(`For input string: "${text}"`);
  if (Number(text) > most) throw new UsageError(`Value out of range. Value:"${text}" Radix:10`);
  return Number(text);
}
