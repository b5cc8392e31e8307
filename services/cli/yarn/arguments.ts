// Command lines as Hadoop's `yarn` reads them: single-dash long options, in any order.
import { exceptionClass } from '../../../shared/protocol/exceptions.ts';
import type { Program } from '../dfs/environment.ts';
import { type YarnContext, yarnProgram } from './tool.ts';

export const EXIT_FAILURE = -1;

const NumberFormatException = exceptionClass('java.lang.NumberFormatException');
const UnrecognizedOptionException = exceptionClass('org.apache.commons.cli.UnrecognizedOptionException');

/** `value` names its argument, if it takes one. A `list` takes several, as words or between commas. */
export type Option = Readonly<{ value?: string; list?: boolean; help: string }>;

export type Action = Option &
  Readonly<{
    /** The options that it can't do without. */
    needs?: readonly string[];
    /** With this, any option that isn't listed is a mistake. */
    allows?: readonly string[];
    /** Returns nothing when all went well. */
    run(context: YarnContext, value: string, given: Given): Promise<number | undefined> | Promise<void>;
  }>;

export type Syntax = Readonly<{
  name: string;
  /** Of those that are given, the first here is carried out. */
  actions: Readonly<Record<string, Action>>;
  options?: Readonly<Record<string, Option>>;
  /** The rest of Hadoop's options. */
  unsupported?: readonly string[];
  /** The exit code when no action is given. */
  exitCodeWhenIdle: number;
}>;

/** The values of each option on the command line. */
export class Given extends Map<string, string[]> {
  one(name: string): string {
    return this.get(name)?.[0] ?? '';
  }

  list(name: string): string[] {
    const words = (this.get(name) ?? []).flatMap((word) => word.split(','));
    return words.map((word) => word.trim()).filter(Boolean);
  }
}

export function programOf(syntax: Syntax): Program {
  const { name, actions, unsupported = [] } = syntax;
  const options = new Map<string, Option>(
    Object.entries({ ...actions, ...syntax.options, help: { help: 'Displays help for all commands.' } }),
  );
  return yarnProgram(async (context, args) => {
    const usage = (exitCode: number): number => {
      context.output.print(usageOf(name, options));
      return exitCode;
    };
    const refused = args.find((word) => unsupported.includes(optionNameIn(word) ?? ''));
    if (refused) return context.fail(EXIT_FAILURE, `${refused}: minidoop does not support this option`);

    const { given, strays } = parseOptions(args, options);
    if ([...given].some(([option, values]) => options.get(option)?.value && values.length === 0)) {
      context.output.print('Missing argument for options');
      return usage(EXIT_FAILURE);
    }
    if (strays.length > 0) return usage(EXIT_FAILURE);

    const chosen = Object.entries(actions).find(([option]) => given.has(option));
    if (chosen === undefined) {
      return usage(given.has('help') ? 0 : context.fail(syntax.exitCodeWhenIdle, 'Invalid Command Usage : '));
    }
    const [option, { needs = [], allows, run }] = chosen;
    const hasExcess = allows && [...given.keys()].some((each) => each !== option && !allows.includes(each));
    if (hasExcess || !needs.every((each) => given.has(each))) return usage(EXIT_FAILURE);
    return (await run(context, given.one(option), given)) ?? 0;
  });
}

export function parseInteger(text: string, bound: number): number {
  if (/^[+-]?\d+$/.test(text) && Math.abs(Number(text)) < bound) return Number(text);
  throw NumberFormatException(`For input string: "${text}"`);
}

export function parseOptions(
  args: readonly string[],
  options: ReadonlyMap<string, Option>,
): { given: Given; strays: string[] } {
  const given = new Given();
  const strays: string[] = [];
  /** The latest option, while it can take more values. */
  let open: { values: string[]; isList: boolean } | undefined;
  for (const word of args.flatMap((each) => /^(--?\w+)=(.*)$/s.exec(each)?.slice(1) ?? [each])) {
    const name = optionNameIn(word);
    const option = name === undefined ? undefined : options.get(name);
    if (name !== undefined && option !== undefined) {
      const values = given.get(name) ?? [];
      given.set(name, values);
      open = option.value === undefined ? undefined : { values, isList: option.list ?? false };
    } else if (open !== undefined) {
      open.values.push(word);
      if (!open.isList) open = undefined;
    } else if (name !== undefined) {
      throw UnrecognizedOptionException(`Unrecognized option: ${word}`);
    } else {
      strays.push(word);
    }
  }
  return { given, strays };
}

function optionNameIn(word: string): string | undefined {
  return /^--?(.+)/s.exec(word)?.[1];
}

export function usageOf(name: string, options: ReadonlyMap<string, Option>): string {
  const rows = [...options]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([option, { value, help }]) => ({ form: value ? `-${option} <${value}>` : `-${option}`, help }));
  const width = Math.max(...rows.map(({ form }) => form.length));
  return [`usage: ${name}`, ...rows.map(({ form, help }) => ` ${form.padEnd(width)}   ${help}`)].join('\n');
}
