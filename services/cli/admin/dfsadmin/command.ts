import { UsageError } from '../../dfs/errors.ts';
import type { Tool } from '../tool.ts';

export type AdminCommand = Readonly<{
  /** All of it, from the command's name on. */
  usage: string;
  /** The fewest and the most arguments. Without it, `run` counts them. */
  arity?: readonly [number, number];
  /** Returns nothing when all went well. */
  run(...parameters: Parameters<Tool>): Promise<number> | Promise<void>;
}>;

const PREFIXES = 'kmgtpe';

/** A whole number with an optional binary prefix, such as `50t`. */
export function parseAmount(given: string): number {
  const text = given.trim();
  const [, digits = '', prefix = ''] = /^(.*?)(\D?)$/s.exec(text) ?? [];
  if (!PREFIXES.includes(prefix.toLowerCase())) {
    throw new UsageError(
      `Invalid size prefix '${prefix}' in '${text}'. Allowed prefixes are k, m, g, t, p, e(case insensitive)`,
    );
  }
  const amount = Number(digits) * 1024 ** (prefix ? PREFIXES.indexOf(prefix.toLowerCase()) + 1 : 0);
  if (!/^[+-]?\d+$/.test(digits)) throw new NumberFormatError(`For input string: "${digits}"`);
  if (Math.abs(amount) >= 2 ** 63) throw new UsageError(`${text} does not fit in a Long`);
  return amount;
}

export class NumberFormatError extends UsageError {}
