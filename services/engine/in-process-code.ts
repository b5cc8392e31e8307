import { Packr } from 'msgpackr';
import { invariant } from '../../shared/util/errors.ts';
import type { CodePacker, CodeUnpacker } from './code.ts';

/** Each container is wrapped in a tag, so that no data can be mistaken for a function's number. */
type Packed =
  | readonly ['data', unknown]
  | readonly ['function', number]
  | readonly ['array', readonly Packed[]]
  | readonly ['object', readonly (readonly [string, Packed])[]];

/**
 * For a driver and executors that live in one process, as on the simulated Host, and share one instance.
 * Data is copied. A function travels as its number in a table, and so keeps the variables that it captured.
 */
export class InProcessCode implements CodePacker, CodeUnpacker {
  readonly #functions: unknown[] = [];
  readonly #numbers = new Map<unknown, number>();
  readonly #packr = new Packr({ moreTypes: true, useBigIntExtension: true });

  pack(value: unknown): Buffer {
    return this.#packr.pack(this.#wrap(value));
  }

  async unpack(bytes: Buffer): Promise<unknown> {
    return this.#unwrap(this.#packr.unpack(bytes));
  }

  #wrap(value: unknown): Packed {
    if (typeof value === 'function') return ['function', this.#numberOf(value)];
    if (Array.isArray(value)) return ['array', value.map((item) => this.#wrap(item))];
    if (typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype) {
      return ['object', Object.entries(value).map(([key, item]) => [key, this.#wrap(item)])];
    }
    return ['data', value];
  }

  #unwrap([tag, content]: Packed): unknown {
    switch (tag) {
      case 'data':
        return content;
      case 'function':
        invariant(content < this.#functions.length, 'the driver and its executors share one InProcessCode');
        return this.#functions[content];
      case 'array':
        return content.map((item) => this.#unwrap(item));
      case 'object':
        return Object.fromEntries(content.map(([key, item]) => [key, this.#unwrap(item)]));
    }
  }

  #numberOf(fn: unknown): number {
    const number = this.#numbers.get(fn) ?? this.#functions.push(fn) - 1;
    this.#numbers.set(fn, number);
    return number;
  }
}
