import { UsageError } from './errors.ts';

export type Syntax<Flag extends string, Option extends string> = Readonly<{
  flags?: readonly Flag[];
  /** These take a value. */
  options?: readonly Option[];
  least?: number;
  most?: number;
}>;

export type Arguments<Flag extends string, Option extends string> = Readonly<{
  flags: Partial<Record<Flag, true>>;
  options: Partial<Record<Option, string>>;
  operands: string[];
}>;

/** FsShell's rules: flags come first, each has a dash of its own, and `--` ends them. */
export function parseArguments<const Flag extends string = never, const Option extends string = never>(
  args: readonly string[],
  syntax: Syntax<Flag, Option>,
): Arguments<Flag, Option> {
  const { least = 0, most = Number.POSITIVE_INFINITY } = syntax;
  const parsed: Arguments<Flag, Option> = { flags: {}, options: {}, operands: [...args] };
  const { operands } = parsed;
  while (/^-./.test(operands[0] ?? '')) {
    const word = operands.shift();
    if (word === '--') break;
    const flag = syntax.flags?.find((name) => word === `-${name}`);
    const option = syntax.options?.find((name) => word === `-${name}`);
    const valueFollows = operands.length > least && !operands[0]?.startsWith('-');
    if (flag) parsed.flags[flag] = true;
    else if (option) parsed.options[option] = valueFollows ? operands.shift() : '';
    else throw new UsageError(`Illegal option ${word}`);
  }
  const count = operands.length;
  if (count < least) throw new UsageError(`Not enough arguments: expected ${least} but got ${count}`);
  if (count > most) throw new UsageError(`Too many arguments: expected ${most} but got ${count}`);
  return parsed;
}

export function parseInteger(text: string): number {
  if (!/^[+-]?\d+$/.test(text)) throw new UsageError(`For input string: "${text}"`);
  return Number(text);
}
