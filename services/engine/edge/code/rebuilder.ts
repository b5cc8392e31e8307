import { invariant } from '../../../../shared/util/errors.ts';
import type { ReferenceResolver } from '../../code.ts';
import { type CompiledFunction, compile } from './compile.ts';
import type { ExportFinder } from './module-loader.ts';
import { makeReadOnly } from './read-only.ts';
import type { FunctionPart, Part, Property, Shipment, Slot } from './shipment.ts';

/** Turns a shipment back into values. Each is first made empty and only then filled, which allows cycles. */
export class Rebuilder {
  readonly #shipment: Shipment;
  readonly #findExport: ExportFinder;
  readonly #resolve: ReferenceResolver | undefined;
  readonly #values: unknown[];
  readonly #compiled = new Map<Part, CompiledFunction>();

  constructor(shipment: Shipment, findExport: ExportFinder, resolve: ReferenceResolver | undefined) {
    this.#shipment = shipment;
    this.#findExport = findExport;
    this.#resolve = resolve;
    this.#values = new Array(shipment.parts.length);
  }

  rebuild(): unknown {
    const { parts, root } = this.#shipment;
    for (const [number, part] of parts.entries()) this.#fill(this.#value([number]) as object, part);
    for (const [number, part] of parts.entries()) {
      if (part.readOnly) makeReadOnly(this.#values[number] as object);
    }
    return this.#value(root);
  }

  #value(slot: Slot): unknown {
    if (typeof slot !== 'object' || slot === null) return slot;
    const [number] = slot;
    const part = this.#shipment.parts[number];
    invariant(part, 'a slot names a part of its shipment');
    if (!(number in this.#values)) this.#values[number] = this.#create(part);
    return this.#values[number];
  }

  #create(part: Part): unknown {
    switch (part.kind) {
      case 'function':
        return this.#compile(part).fn;
      case 'object':
        return part.parent === undefined ? {} : Object.create(this.#value(part.parent) as object | null);
      case 'prototype':
        return Reflect.get(this.#value(part.of) as object, 'prototype');
      case 'namespace':
        return {};
      case 'array':
        return [];
      case 'set':
        return new Set();
      case 'map':
        return new Map();
      case 'clone':
        return part.value;
      case 'buffer':
        return Buffer.from(part.bytes);
      case 'export':
        return this.#findExport(part.source);
      case 'registeredSymbol':
        return Symbol.for(part.key);
      case 'reference':
        invariant(this.#resolve, 'code that holds engine objects is unpacked with a resolver');
        return this.#resolve(part.reference);
    }
  }

  #compile(part: FunctionPart): CompiledFunction {
    const origin = this.#shipment.scripts[part.code.script];
    invariant(origin, "a function's script is in its shipment");
    const compiled = compile(part.code, origin, [...part.variables.keys()], this.#value(part.superclass));
    this.#compiled.set(part, compiled);
    return compiled;
  }

  #fill(target: object, part: Part): void {
    switch (part.kind) {
      case 'function':
        this.#compiled.get(part)?.bind([...part.variables.values()].map((slot) => this.#value(slot)));
        if (part.superclass) Object.setPrototypeOf(target, this.#value(part.superclass) as object);
        break;
      case 'prototype':
        Object.setPrototypeOf(target, this.#value(part.parent) as object | null);
        break;
      case 'namespace':
        for (const key of part.omitted) Object.defineProperty(target, key, { get: () => failOmitted(key) });
        break;
      case 'array':
        // Unlike a loop, forEach() leaves holes as holes.
        part.items.forEach((item, index) => {
          (target as unknown[])[index] = this.#value(item);
        });
        (target as unknown[]).length = part.items.length;
        break;
      case 'set':
        for (const item of part.items) (target as Set<unknown>).add(this.#value(item));
        break;
      case 'map':
        for (const [key, item] of part.entries)
          (target as Map<unknown, unknown>).set(this.#value(key), this.#value(item));
        break;
    }
    for (const property of part.properties ?? []) this.#define(target, property);
  }

  #define(target: object, property: Property): void {
    if ('key' in property) {
      const [get, set] = [property.get, property.set].map((slot) => this.#value(slot) as () => unknown);
      const { enumerable } = property;
      Object.defineProperty(target, this.#value(property.key) as PropertyKey, {
        get,
        set,
        enumerable,
        configurable: true,
      });
      return;
    }
    const [key, value, enumerable] = [
      this.#value(property[0]) as PropertyKey,
      this.#value(property[1]),
      property[2],
    ];
    // A function's `prototype` and a pattern's `lastIndex` exist already, and their flags can't change.
    const flags = Object.hasOwn(target, key) ? {} : { enumerable, writable: true, configurable: true };
    Object.defineProperty(target, key, { value, ...flags });
  }
}

function failOmitted(key: string): never {
  throw new Error(`The export \`${key}\` was not sent to the executor, because no function names it`);
}
