// How a capacity is written: 30, 2w, [memory=10Gi,vcores=4] or [memory=50%,vcores=2w].
import { decimal, list, type Parser, within } from '../../../shared/config/values.ts';
import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import { percent } from './settings.ts';

export type Unit = 'percent' | 'weight' | 'absolute';
export type Portion = Readonly<{ unit: Unit; amount: number }>;
export type Allotment = Readonly<Record<keyof Resource, Portion>>;

export const NOTHING = uniform({ unit: 'percent', amount: 0 });
export const EVERYTHING = uniform({ unit: 'percent', amount: 100 });
export const ONE_WEIGHT = uniform({ unit: 'weight', amount: 1 });

const KINDS = new Map<string, keyof Resource>([
  ['memory', 'memoryMb'],
  ['memory-mb', 'memoryMb'],
  ['vcores', 'vcores'],
]);

const MEBIBYTE = 2 ** 20;
const UNSTATED: Portion = { unit: 'absolute', amount: 0 };

export const allotment: Parser<Allotment> = (value) => {
  if (!value.startsWith('['))
    return uniform(portion(value, (bare) => ({ unit: 'percent', amount: percent(bare) })));
  if (!value.endsWith(']')) throw new Error('expected a closing ]');
  const stated = byKind(value.slice(1, -1), (each) =>
    portion(each, (bare) => ({ unit: 'absolute', amount: quantity(bare) })),
  );
  return { memoryMb: UNSTATED, vcores: UNSTATED, ...stated };
};

export const ceiling: Parser<Allotment> = (value) => {
  const parsed = allotment(value);
  if (unitsOf(parsed).includes('weight')) throw new Error("a maximum can't be a weight");
  return parsed;
};

/** `memory-mb=4Gi,vcores=2`, of which either may be left out. */
export const containerSize: Parser<Partial<Resource>> = (value) => byKind(value, quantity);

export function unitsOf({ memoryMb, vcores }: Allotment): Unit[] {
  return [memoryMb.unit, vcores.unit];
}

function uniform(each: Portion): Allotment {
  return { memoryMb: each, vcores: each };
}

function portion(value: string, bare: Parser<Portion>): Portion {
  if (value.endsWith('w')) return { unit: 'weight', amount: within(decimal, 0, 10_000)(value.slice(0, -1)) };
  return value.endsWith('%') ? { unit: 'percent', amount: percent(value.slice(0, -1)) } : bare(value);
}

function byKind<T>(value: string, parse: Parser<T>): Partial<Record<keyof Resource, T>> {
  const entries = list(value.replaceAll(' ', '')).map((entry) => {
    const [name = '', amount] = entry.split('=');
    const kind = KINDS.get(name);
    if (kind === undefined || amount === undefined)
      throw new Error(`expected memory=AMOUNT or vcores=AMOUNT, not ${entry}`);
    return [kind, parse(amount)];
  });
  return Object.fromEntries(entries);
}

/** A bare number, or mebibytes from one of YARN's units: 4Gi, 500M. */
function quantity(value: string): number {
  const [, digits, prefix, binary] = /^(\d+(?:\.\d+)?)(?:([kKMGTP])(i)?)?$/.exec(value) ?? [];
  if (digits === undefined) throw new Error(`expected an amount such as 4096 or 4Gi, not ${value}`);
  if (prefix === undefined) return Number(digits);
  const power = 'KMGTP'.indexOf(prefix.toUpperCase()) + 1;
  return Math.floor((Number(digits) * (binary ? 1024 : 1000) ** power) / MEBIBYTE);
}
