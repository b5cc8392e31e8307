import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { inflateSync } from 'node:zlib';
import { digest } from '../../../../shared/util/digest.ts';
import type { Export, Packages } from './shipment.ts';

export type ExportFinder = (source: Export) => unknown;

const load = createRequire(import.meta.url);

/** Loads the packages of shipments on an executor, each bundle only once. */
export class ModuleLoader {
  readonly #bundles = new Map<string, unknown[]>();

  async load(packages: Packages | undefined): Promise<ExportFinder> {
    const loaded = packages ? await this.#exportsOf(packages) : [];
    const modules = new Map(packages?.files.map(({ path }, index) => [path, loaded[index]]));
    modules.set('globalThis', globalThis);
    return ({ module, path }) => {
      const exports: unknown = modules.has(module) ? modules.get(module) : load(module);
      const value = path.reduce((holder, key) => Reflect.get(Object(holder), key), exports);
      if (value === undefined) throw new Error(`On the executor, ${module} has no ${path.join('.')}`);
      return value;
    };
  }

  async #exportsOf({ files, bundle, prefersInstalled }: Packages): Promise<unknown[]> {
    const local = files.map(({ path, shippedPath = path, isModule }) => ({
      path: resolve(shippedPath),
      isModule,
    }));
    const missing = local.filter(({ path }) => !existsSync(path)).map(({ path }) => path);
    if (prefersInstalled && missing.length === 0) {
      return Promise.all(
        local.map(({ path, isModule }) => (isModule ? import(pathToFileURL(path).href) : load(path))),
      );
    }
    if (!bundle) {
      throw new Error(
        `${missing.join(', ')} must be installed on the executor's machine, at that path: the job's functions ` +
          "use a package that can't be bundled, such as one with a native addon",
      );
    }
    const key = digest('sha256', bundle).toString('hex');
    const exports = this.#bundles.get(key) ?? runBundle(inflateSync(bundle).toString());
    this.#bundles.set(key, exports);
    return exports;
  }
}

function runBundle(code: string): unknown[] {
  const filename = resolve('packages.cjs');
  const module = { exports: [] };
  const scope = {
    module,
    require: load,
    __filename: filename,
    __dirname: dirname(filename),
    __fileUrl: pathToFileURL(filename).href,
  };
  compileFunction(code, Object.keys(scope), { filename })(...Object.values(scope));
  return module.exports;
}
