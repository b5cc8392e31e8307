// The ways in which an allocation file spells an amount of memory and cores.
import type { Parser } from '../../../shared/config/values.ts';
import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import { eachKind } from '../scheduler/resources.ts';

/** If `relative`, the numbers are fractions of the cluster. */
export type Ceiling = Resource & Readonly<{ relative: boolean }>;

export const NO_CEILING: Ceiling = { ...eachKind(() => Number.POSITIVE_INFINITY), relative: false };

type Spelling = Readonly<{
  /** One of the amount's parts, with the groups `number` and `kind`. */
  part: RegExp;
  kinds: Readonly<Record<keyof Resource, string>>;
  relative: boolean;
  /** Whether one kind may be left out. */
  partial: boolean;
}>;

const NAMED = { memoryMb: 'memory-mb', vcores: 'vcores' };
const SPELLINGS: readonly Spelling[] = [
  {
    part: /(?<number>\d+)(?:\.\d*)?\s*(?<kind>mb|vcores)/,
    kinds: { memoryMb: 'mb', vcores: 'vcores' },
    relative: false,
    partial: false,
  },
  {
    part: /(?<number>\d+(?:\.\d*)?)\s*%\s*(?<kind>memory|cpu)/,
    kinds: { memoryMb: 'memory', vcores: 'cpu' },
    relative: true,
    partial: false,
  },
  { part: /(?<kind>memory-mb|vcores)\s*=\s*(?<number>\d+)/, kinds: NAMED, relative: false, partial: true },
  {
    part: /(?<kind>memory-mb|vcores)\s*=\s*(?<number>\d+(?:\.\d*)?)\s*%/,
    kinds: NAMED,
    relative: true,
    partial: true,
  },
];

const ABSOLUTE_EXAMPLES = '"4096 mb, 2 vcores" or "memory-mb=4096, vcores=2"';
const RELATIVE_EXAMPLES = '"50%", "50% memory, 25% cpu", "memory-mb=50%, vcores=25%"';

export const ceiling: Parser<Ceiling> = (text) => {
  const amount = parseAmount(text, Number.POSITIVE_INFINITY);
  if (amount === undefined) throw new Error(`expected ${RELATIVE_EXAMPLES}, ${ABSOLUTE_EXAMPLES}`);
  return amount;
};

/** `missing` stands in for a kind that is left out. */
export function absolute(missing: number): Parser<Resource> {
  return (text) => {
    const amount = parseAmount(text, missing);
    if (amount === undefined || amount.relative) throw new Error(`expected ${ABSOLUTE_EXAMPLES}`);
    return eachKind((kind) => amount[kind]);
  };
}

export function resolve(limit: Ceiling, total: Resource): Resource {
  return limit.relative ? eachKind((kind) => Math.floor(total[kind] * limit[kind])) : limit;
}

function parseAmount(text: string, missing: number): Ceiling | undefined {
  const whole = text.toLowerCase().replace(/^([\d.]+\s*%)$/, '$1 memory, $1 cpu');
  for (const { part, kinds, relative, partial } of SPELLINGS) {
    const parts = [...whole.matchAll(new RegExp(`${part.source}[\\s,]*`, 'gy'))];
    if (parts.length === 0 || parts.map(([matched]) => matched).join('') !== whole) continue;
    const numbers = new Map(parts.map(({ groups }) => [groups?.kind, Number(groups?.number)]));
    if (!partial && numbers.size < 2) return undefined;
    const amount = eachKind((kind) => {
      const number = numbers.get(kinds[kind]);
      return relative ? (number ?? 100) / 100 : (number ?? missing);
    });
    return { ...amount, relative };
  }
  return undefined;
}
