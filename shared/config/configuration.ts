import { asError } from '../util/errors.ts';
import type { Parser } from './values.ts';

export class ConfigurationError extends Error {
  override readonly name = 'ConfigurationError';
}

export type Setting<T> = Readonly<{ key: string; parse: Parser<T>; fallback: T }>;
export type SettingTable = Readonly<Record<string, Setting<unknown>>>;
export type Settings<Table extends SettingTable> = { readonly [K in keyof Table]: Table[K]['fallback'] };

/** A typed value under one of Hadoop's keys. `fallback` is spelt as a user would spell it. */
export function setting<T>(key: string, parse: Parser<T>, fallback: string): Setting<T>;
export function setting<T>(key: string, parse: Parser<T>): Setting<T | undefined>;
export function setting<T>(key: string, parse: Parser<T>, fallback?: string): Setting<T | undefined> {
  return { key, parse, fallback: fallback === undefined ? undefined : parse(fallback) };
}

/**
 * Hadoop's flat map of keys to text. It remembers which keys were asked for, so a daemon reads all of its
 * settings when it starts, and whatever is left over can be reported as not honoured.
 */
export class Configuration {
  readonly #values: ReadonlyMap<string, string>;

  constructor(
    values: Readonly<Record<string, string>> = {},
    private readonly askedFor = new Set<string>(),
    private readonly notHonoured = new Set<string>(),
  ) {
    this.#values = new Map(Object.entries(values));
  }

  get<T>({ key, parse, fallback }: Setting<T>): T {
    this.askedFor.add(key);
    const value = this.#values.get(key);
    if (value === undefined) return fallback;
    try {
      return parse(parse.keepsBlanks ? value : value.trim());
    } catch (error) {
      throw new ConfigurationError(`${key} is "${value}": ${asError(error).message}`);
    }
  }

  read<Table extends SettingTable>(table: Table): Settings<Table> {
    const values = Object.entries(table).map(([name, entry]) => [name, this.get(entry)]);
    return Object.fromEntries(values) as Settings<Table>;
  }

  keysUnder(prefix: string): string[] {
    return [...this.#values.keys()].filter((key) => key.startsWith(prefix));
  }

  /** Reading a key from the result counts as reading it here. */
  with(overrides: Readonly<Record<string, string>>): Configuration {
    return new Configuration({ ...this.toRecord(), ...overrides }, this.askedFor, this.notHonoured);
  }

  toRecord(): Record<string, string> {
    return Object.fromEntries(this.#values);
  }

  /** For a part of a value that has no effect, although its key was read. */
  noteUnhonoured(part: string): void {
    this.notHonoured.add(part);
  }

  unhonoured(): string[] {
    return [...this.notHonoured];
  }

  unreadKeys(): string[] {
    return [...this.#values.keys()].filter((key) => !this.askedFor.has(key));
  }
}
