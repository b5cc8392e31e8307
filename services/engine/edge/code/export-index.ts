import { builtinModules, createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { types } from 'node:util';
import { authorOfUrl } from './function-finder.ts';
import { isStandardGlobal } from './globals.ts';
import type { Inspector } from './inspector.ts';
import { ownerOfPrototype } from './object-kinds.ts';
import type { Export, PackageFile } from './shipment.ts';

const load = createRequire(import.meta.url);

/** Far enough for `_.camelCase` on a default export, and for `Array.prototype.slice` on the global object. */
const MODULE_DEPTH = 2;
const GLOBAL_DEPTH = 3;

/**
 * Recognises, by identity, the values that the language, Node and the loaded packages export.
 * The first module to export a value is the one that counts. For a package that is its entry point,
 * whose set-up code the executor should run too.
 */
export class ExportIndex {
  readonly #inspector: Inspector;
  readonly #exports = new Map<unknown, Export>();
  readonly #indexed = new Set<string>();
  readonly #packageFiles = new Map<string, PackageFile>();
  #isFresh = false;

  constructor(inspector: Inspector) {
    this.#inspector = inspector;
  }

  /** More modules may have been loaded since the last look. */
  markStale(): void {
    this.#isFresh = false;
  }

  find(value: unknown): Export | undefined {
    if (this.#indexed.size === 0) this.#index('globalThis', standardGlobals, GLOBAL_DEPTH);
    if (!this.#exports.has(value) && !this.#isFresh) this.#indexLoadedModules();
    return this.#exports.get(value) ?? this.#findAsPrototype(value);
  }

  #findAsPrototype(value: unknown): Export | undefined {
    const owner = this.#exports.get(ownerOfPrototype(Object(value)));
    return owner && { module: owner.module, path: [...owner.path, 'prototype'] };
  }

  packageFile(module: string): PackageFile | undefined {
    return this.#packageFiles.get(module);
  }

  #indexLoadedModules(): void {
    this.#isFresh = true;
    for (const { url, isModule = false } of this.#inspector.scripts()) {
      if (isIndexedBuiltin(url)) this.#index(url, () => load(url), MODULE_DEPTH);
      // With a query in its URL, a module is not the instance that require() would return.
      else if (isModule && /^file:[^?#]*$/.test(url)) this.#indexPackageFile(fileURLToPath(url), true);
    }
    for (const [path, module] of Object.entries(load.cache)) {
      if (module?.loaded) this.#indexPackageFile(path, false);
    }
  }

  #indexPackageFile(path: string, isModule: boolean): void {
    if (this.#indexed.has(path) || authorOfUrl(pathToFileURL(path).href) !== 'package') return;
    this.#packageFiles.set(path, { path, isModule });
    this.#index(path, () => load(path), MODULE_DEPTH);
  }

  #index(module: string, getExports: () => unknown, depth: number): void {
    if (this.#indexed.has(module)) return;
    this.#indexed.add(module);
    let level = [{ value: attempt(getExports), path: [] as string[] }];
    while (level.length > 0) {
      level = level.flatMap(({ value, path }) => {
        if (!isIndexable(value)) return [];
        const isNew = !this.#exports.has(value);
        if (isNew) this.#exports.set(value, { module, path });
        if (path.length === depth || !(isNew || path.length === 0)) return [];
        // Compilers export through getters, and so does Node. Deeper down, a getter might do anything.
        return membersOf(value, path.length === 0).map(([key, member]) => ({
          value: member,
          path: [...path, key],
        }));
      });
    }
  }
}

/** What `process` holds is the driver's state, and no export. */
function isIndexedBuiltin(url: string): boolean {
  return (
    url.startsWith('node:') && builtinModules.includes(url.slice('node:'.length)) && url !== 'node:process'
  );
}

function isIndexable(value: unknown): value is object {
  if (typeof value === 'function' || typeof value === 'symbol') return true;
  if (typeof value !== 'object' || value === null || value === process || value === globalThis) return false;
  return !Array.isArray(value) && !ArrayBuffer.isView(value);
}

function standardGlobals(): object {
  return Object.fromEntries(membersOf(globalThis, false).filter(([name]) => isStandardGlobal(name)));
}

function membersOf(holder: object, callGetters: boolean): [string, unknown][] {
  if (typeof holder === 'symbol' || types.isProxy(holder)) return [];
  return Object.getOwnPropertyNames(holder).map((key) => [
    key,
    attempt(() => {
      const { value, get, enumerable } = Object.getOwnPropertyDescriptor(holder, key) ?? {};
      return get && enumerable && callGetters ? get.call(holder) : value;
    }),
  ]);
}

/** What can't be read is left out: a getter that throws, or an ES module that require() can't return. */
function attempt(read: () => unknown): unknown {
  try {
    return read();
  } catch {
    return undefined;
  }
}
