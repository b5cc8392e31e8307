import type { Parser } from '../../shared/config/values.ts';
import { IllegalArgumentException } from '../../shared/protocol/exceptions.ts';
import { asError } from '../../shared/util/errors.ts';
import type { Domain } from './settings.ts';

/** Reads the value of the named parameter. Undefined stands for Hadoop's `null`. */
export type ParameterType<T> = (value: string, name: string) => T | undefined;

/** A request's query. Names are not case-sensitive, and an empty value is the same as none. */
export class Parameters {
  readonly #values = new URLSearchParams();

  constructor(query: string) {
    for (const [name, value] of new URLSearchParams(query)) {
      if (value !== '') this.#values.append(name.toLowerCase(), value);
    }
  }

  get op(): string {
    return (this.text('op') ?? 'null').toUpperCase();
  }

  text(name: string): string | undefined {
    return this.#values.get(name) ?? undefined;
  }

  all(name: string): string[] {
    return this.#values.getAll(name);
  }

  optional<T>(name: string, type: ParameterType<T>): T | undefined {
    const value = this.text(name);
    try {
      return value === undefined ? undefined : type(value, name);
    } catch (error) {
      throw invalidParameter(name, asError(error).message);
    }
  }

  required<T>(name: string, type: ParameterType<T>): T {
    const value = this.optional(name, type);
    if (value !== undefined) return value;
    throw IllegalArgumentException(`Required param ${name} for op: ${this.op} is null or empty`);
  }
}

export function invalidParameter(name: string, reason: string): Error {
  return IllegalArgumentException(
    `Invalid value for webhdfs parameter "${name}": ${IllegalArgumentException.className}: ${reason}`,
  );
}

export const boolean: Parser<boolean> = (value) => {
  if (!/^(true|false)$/i.test(value)) throw new Error(`Failed to parse "${value}" to Boolean.`);
  return value.toLowerCase() === 'true';
};

type Range = Readonly<{ least: number; most?: number; radix?: 8 | 10 }>;

export const long = (range: Range): ParameterType<number> => wholeNumber('long', 64, range);
export const short = (range: Range): ParameterType<number> => wholeNumber('short', 16, range);

export const byteCount = long({ least: 0 });
export const replication = short({ least: 1 });
export const permission = short({ least: 0, most: 0o1777, radix: 8 });

function wholeNumber(
  javaType: string,
  bits: number,
  { least, most, radix = 10 }: Range,
): ParameterType<number> {
  const digits = new RegExp(`^[+-]?[0-${radix - 1}]+$`);
  return (value, name) => {
    if (value === 'null') return undefined;
    const number = Number.parseInt(value, radix);
    // The largest long has no double of its own, and reads as 2 ** 63, which is also this bound.
    if (!digits.test(value) || Math.abs(number) > 2 ** (bits - 1) - 1) {
      throw new Error(`Failed to parse "${value}" as a radix-${radix} ${javaType} integer.`);
    }
    const outOfRange = `Invalid parameter range: ${name} = ${number.toString(radix)}`;
    if (number < least) throw new Error(`${outOfRange} < ${least.toString(radix)}`);
    if (most !== undefined && number > most) throw new Error(`${outOfRange} > ${most.toString(radix)}`);
    return number;
  };
}

export function matching({ pattern, whole }: Domain): Parser<string> {
  return (value) => {
    if (!whole.test(value))
      throw new Error(`Invalid value: "${value}" does not belong to the domain ${pattern}`);
    return value;
  };
}

export function constantOf<const Name extends string>(
  javaEnum: string,
  names: readonly Name[],
): Parser<Name> {
  return (value) => {
    const wanted = value.trim().toUpperCase();
    const constant = names.find((name) => name === wanted);
    if (constant === undefined) throw new Error(`No enum constant ${javaEnum}.${wanted}`);
    return constant;
  };
}

export function commaSeparated<T>(parse: Parser<T>): Parser<T[]> {
  return (value) => value.split(',').map(parse);
}
