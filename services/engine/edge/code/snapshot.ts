import { types } from 'node:util';
import { isEngineObject, travelsAs } from '../../code.ts';
import type { Capture, ClosureReader } from './closure-reader.ts';
import type { ExportIndex } from './export-index.ts';
import { type FunctionFinder, sourceText } from './function-finder.ts';
import { hasPrivateMembers } from './function-syntax.ts';
import {
  functionsIn,
  isCloneable,
  isDeclaredBy,
  isNamespace,
  isPlain,
  ownerOfPrototype,
} from './object-kinds.ts';
import { CREATE_IT_INSIDE, memberOf, refuse, type Trail, Unshippable } from './refusal.ts';
import type { Script } from './script.ts';
import type { Export, PackageFile, Part, Property, Slot } from './shipment.ts';

export interface SnapshotTools {
  readonly finder: FunctionFinder;
  readonly closures: ClosureReader;
  readonly exports: ExportIndex;
}

interface Visit {
  readonly number: number;
  readonly value: object | symbol;
  readonly trail: Trail;
  readonly isCaptured: boolean;
}

/** Every function has these of its own accord. */
const IMPLIED_FUNCTION_KEYS = new Set<PropertyKey>(['length', 'arguments', 'caller']);

/** Describes a value, and all that it reaches, as the parts of a shipment. Used once. */
export class Snapshot {
  readonly root: Slot;
  readonly parts: Part[] = [];
  readonly scripts: Script[] = [];
  readonly packageFiles = new Set<PackageFile>();

  readonly #tools: SnapshotTools;
  readonly #slots = new Map<unknown, Slot>();
  /** A queue, since recursion would overflow the stack on a long linked list. */
  readonly #visits: Visit[] = [];
  #partCount = 0;

  constructor(value: unknown, tools: SnapshotTools) {
    this.#tools = tools;
    this.root = this.#slot(value, { kind: 'root' }, false);
    for (const visit of this.#visits) {
      try {
        this.parts[visit.number] = this.#describe(visit);
      } catch (error) {
        throw error instanceof Unshippable ? refuse(visit.trail, error.message) : error;
      }
    }
  }

  #slot(value: unknown, trail: Trail, isCaptured: boolean): Slot {
    if (!hasIdentity(value)) return value as Slot;
    let slot = this.#slots.get(value);
    if (!slot) {
      slot = [this.#partCount++];
      this.#slots.set(value, slot);
      this.#visits.push({ number: slot[0], value, trail, isCaptured });
    }
    return slot;
  }

  #child({ trail, isCaptured }: Visit, key: PropertyKey, value: unknown): Slot {
    return hasIdentity(value) ? this.#slot(value, memberOf(trail, key), isCaptured) : (value as Slot);
  }

  #describe(visit: Visit): Part {
    const { value } = visit;
    if (typeof value === 'symbol') return this.#describeSymbol(value);
    if (types.isProxy(value)) return this.#exportOr(value, `is a Proxy. ${CREATE_IT_INSIDE}`);
    if (isEngineObject(value)) {
      const travel = value[travelsAs]();
      if (travel.kind === 'refused') throw new Unshippable(travel.reason);
      return { kind: 'reference', reference: travel.reference };
    }
    const source = this.#mayBeExport(value) && this.#tools.exports.find(value);
    if (source) return this.#describeExport(source);
    const part =
      typeof value === 'function' ? this.#describeFunction(value, visit) : this.#describeObject(value, visit);
    // Assigning to an instance fails if its frozen prototype has a member of that name.
    return visit.isCaptured && part.kind !== 'prototype' ? { ...part, readOnly: true } : part;
  }

  /** Data is copied even if a package exports it, since the job may have changed it. */
  #mayBeExport(value: object): boolean {
    const isForeign = (fn: object): boolean => this.#tools.finder.authorOf(fn) !== 'user';
    if (typeof value === 'function') return isForeign(value);
    if (Array.isArray(value) || types.isMap(value) || types.isSet(value) || isCloneable(value)) return false;
    if (!isPlain(value)) return !Buffer.isBuffer(value) && this.#obstacleToCopying(value) !== undefined;
    return Reflect.ownKeys(value).some((key) =>
      functionsIn(Object.getOwnPropertyDescriptor(value, key)).some(isForeign),
    );
  }

  #describeSymbol(symbol: symbol): Part {
    const key = Symbol.keyFor(symbol);
    if (key !== undefined) return { kind: 'registeredSymbol', key };
    return this.#exportOr(symbol, `is the unique ${symbol.toString()}. Use a string, or Symbol.for()`);
  }

  #exportOr(value: unknown, refusal: string): Part {
    const source = this.#tools.exports.find(value);
    if (!source) throw new Unshippable(refusal);
    return this.#describeExport(source);
  }

  #describeExport(source: Export): Part {
    const file = this.#tools.exports.packageFile(source.module);
    if (file) this.packageFiles.add(file);
    return { kind: 'export', source };
  }

  #describeFunction(fn: object, visit: Visit): Part {
    const { text, form, script, offset, captures } = this.#tools.closures.read(fn, visit.trail);
    if (!this.scripts.includes(script)) this.scripts.push(script);
    const parent = Object.getPrototypeOf(fn);
    const inherits = typeof parent === 'function' && parent !== Function.prototype;
    const keys = Reflect.ownKeys(fn).filter((key) => {
      if (key === 'prototype') return !types.isGeneratorFunction(fn);
      return !IMPLIED_FUNCTION_KEYS.has(key) && !isDeclaredBy(fn, fn, key);
    });
    return {
      kind: 'function',
      code: {
        text,
        isMethod: form === 'method',
        script: this.scripts.indexOf(script),
        ...script.positionAt(offset),
      },
      variables: new Map(captures.map((capture) => [capture.variable.name, this.#captureSlot(capture)])),
      superclass: inherits ? this.#child(visit, '__proto__', parent) : undefined,
      properties: this.#properties(fn, keys, { ...visit, isCaptured: true }),
    };
  }

  #captureSlot({ variable, value, trail }: Capture): Slot {
    if (value === process) return this.#add({ kind: 'export', source: { module: 'node:process', path: [] } });
    if (variable.members && isNamespace(value)) return this.#namespaceSlot(value, variable.members, trail);
    if (variable.isWrittenInto && this.#isCopiedData(value)) {
      throw refuse(trail, 'it writes to. The driver would never see the change: return the value instead');
    }
    return this.#slot(value, trail, true);
  }

  #isCopiedData(value: unknown): boolean {
    if (typeof value !== 'object' || value === null) return false;
    return !types.isRegExp(value) && !isEngineObject(value) && !this.#mayBeExport(value);
  }

  /** A module's other exports may be things that can't travel, and that this function never touches. */
  #namespaceSlot(namespace: Record<string, unknown>, members: ReadonlySet<string>, trail: Trail): Slot {
    return this.#add({
      kind: 'namespace',
      properties: [...members].map((key) => [
        key,
        this.#slot(namespace[key], memberOf(trail, key), true),
        true,
      ]),
      omitted: Object.keys(namespace).filter((key) => !members.has(key)),
      readOnly: true,
    });
  }

  #add(part: Part): Slot {
    const number = this.#partCount++;
    this.parts[number] = part;
    return [number];
  }

  #describeObject(value: object, visit: Visit): Part {
    const parent = Object.getPrototypeOf(value);
    if (parent === Buffer.prototype) return { kind: 'buffer', bytes: new Uint8Array(value as Buffer).buffer };
    if (ArrayBuffer.isView(value) && isCloneable(value)) return { kind: 'clone', value };
    if (Array.isArray(value) && parent === Array.prototype) return this.#describeArray(value, visit);

    const owner = ownerOfPrototype(value);
    const keys = Reflect.ownKeys(value).filter((key) => !owner || !isDeclaredBy(owner, value, key));
    const properties = (): Property[] => this.#properties(value, keys, visit);
    if (isCloneable(value)) return { kind: 'clone', value, properties: properties() };
    if (types.isSet(value) && parent === Set.prototype) {
      const items = [...value].map((item, index) => this.#child(visit, index, item));
      return { kind: 'set', items, properties: properties() };
    }
    if (types.isMap(value) && parent === Map.prototype) {
      const entries = [...value].map(([key, item], index) => {
        const label = typeof key === 'string' ? key : index;
        return [this.#child(visit, label, key), this.#child(visit, label, item)] as const;
      });
      return { kind: 'map', entries, properties: properties() };
    }
    if (parent === Object.prototype && !owner) return { kind: 'object', properties: properties() };

    const obstacle = owner ? undefined : this.#obstacleToCopying(value);
    if (obstacle) throw new Unshippable(obstacle);
    const inherited = { parent: this.#child(visit, '__proto__', parent), properties: properties() };
    if (!owner) return { kind: 'object', ...inherited };
    return { kind: 'prototype', of: this.#child(visit, 'constructor', owner), ...inherited };
  }

  #describeArray(array: readonly unknown[], visit: Visit): Part {
    const items = array.map((item, index) => this.#child(visit, index, item));
    // Keys come in order, so the named ones (a match result has some) follow `length`.
    const keys = Reflect.ownKeys(array);
    const named = keys.slice(keys.lastIndexOf('length') + 1);
    return named.length === 0
      ? { kind: 'array', items }
      : { kind: 'array', items, properties: this.#properties(array, named, visit) };
  }

  /** An instance can be copied only if all its state is in its properties, which only the user's classes promise. */
  #obstacleToCopying(instance: object): string | undefined {
    let className: string | undefined;
    for (
      let link = Object.getPrototypeOf(instance);
      link && link !== Object.prototype;
      link = Object.getPrototypeOf(link)
    ) {
      const owner = ownerOfPrototype(link);
      const isIterator =
        Object.hasOwn(link, 'next') && this.#tools.finder.authorOf(Object(link.next)) === 'native';
      if (isIterator) return 'is an iterator. Collect its items in an array';
      if (!owner) continue;
      className ??= owner.name || 'a class';
      if (this.#tools.finder.authorOf(owner) !== 'user') {
        return `is an instance of ${className}, whose inner state can't be copied. ${CREATE_IT_INSIDE}`;
      }
      if (hasPrivateMembers(sourceText(owner))) {
        return `is an instance of ${className}, whose #private members can't be copied. ${CREATE_IT_INSIDE}`;
      }
    }
    return undefined;
  }

  #properties(holder: object, keys: readonly (string | symbol)[], visit: Visit): Property[] {
    return keys.map((key) => {
      const { value, get, set, enumerable = false } = Object.getOwnPropertyDescriptor(holder, key) ?? {};
      const slot = (content: unknown): Slot => this.#child(visit, key, content);
      return get || set
        ? { key: slot(key), get: slot(get), set: slot(set), enumerable }
        : [slot(key), slot(value), enumerable];
    });
  }
}

function hasIdentity(value: unknown): value is object | symbol {
  return (
    (typeof value === 'object' && value !== null) || typeof value === 'function' || typeof value === 'symbol'
  );
}
