// Parsers for setting values, in the spellings that Hadoop accepts. Each throws what it expected.

/** It is given trimmed text, unless it `keepsBlanks`. */
export type Parser<T> = ((text: string) => T) & Readonly<{ keepsBlanks?: true }>;

export const text: Parser<string> = (value) => value;

export const list: Parser<string[]> = (value) =>
  value
    .split(',')
    .map((item) => item.trim())
    .filter((item) => item !== '');

export const flag: Parser<boolean> = (value) => oneOf('true', 'false')(value) === 'true';

export function oneOf<const Choice extends string>(...choices: readonly Choice[]): Parser<Choice> {
  return (value) => {
    const choice = choices.find((candidate) => candidate.toLowerCase() === value.toLowerCase());
    if (choice === undefined) throw new Error(`expected one of ${choices.join(', ')}`);
    return choice;
  };
}

export const integer: Parser<number> = (value) => {
  if (!/^([+-]?\d+|0x[\da-f]+)$/i.test(value)) throw new Error('expected a whole number');
  return Number(value);
};

export const decimal: Parser<number> = (value) => {
  // Java allows a type suffix, and Hadoop's own defaults use it: 0.999f.
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?[fd]?$/i.test(value)) throw new Error('expected a number');
  return Number.parseFloat(value);
};

export function within(
  parse: Parser<number>,
  least: number,
  most = Number.POSITIVE_INFINITY,
): Parser<number> {
  return (value) => {
    const number = parse(value);
    if (number < least) throw new Error(`expected at least ${least}`);
    if (number > most) throw new Error(`expected at most ${most}`);
    return number;
  };
}

export const positiveInteger: Parser<number> = within(integer, 1);

/** Bytes, with an optional binary prefix: 512, 64k, 128M, 1gb. */
export const sizeBytes: Parser<number> = (value) => {
  const [, digits, prefix] = /^(\d+)\s*(?:([kmgtpe])i?)?b?$/i.exec(value) ?? [];
  if (digits === undefined) throw new Error('expected a size such as 512, 64k or 128m');
  return Number(digits) * 1024 ** (prefix ? 'kmgtpe'.indexOf(prefix.toLowerCase()) + 1 : 0);
};

const UNIT_MS = { ns: 1e-6, us: 1e-3, ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000, d: 86_400_000 };

/** Milliseconds, from 200ms, 3s or 1h. A bare number is in the unit that Hadoop assumes for that key. */
export function durationMs(bareUnit: keyof typeof UNIT_MS): Parser<number> {
  return (value) => {
    const [, amount, unit = bareUnit] =
      /^(-?\d+(?:\.\d+)?)\s*(ns|us|ms|s|min|m|h|d)?$/.exec(value.toLowerCase()) ?? [];
    if (amount === undefined) throw new Error('expected a duration such as 200ms, 3s or 1h');
    return Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS];
  };
}
