import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative } from 'node:path';
import { deflateSync } from 'node:zlib';
import type * as Esbuild from 'esbuild';
import { NODE_TARGET } from '../../../../shared/util/node-version.ts';
import type { PackageFile, Packages } from './shipment.ts';

const load = createRequire(import.meta.url);

export interface Packager {
  bundle(files: Iterable<PackageFile>): Packages;
}

/** For packages that every container has got, in the folder that `name` links to. */
export function shippedIn(workDir: string, name: string): Packager {
  const root = realpathSync(join(workDir, name));
  return {
    bundle: (files) => ({
      files: [...files].map((file) => ({ ...file, shippedPath: join(name, relative(root, file.path)) })),
      prefersInstalled: true,
    }),
  };
}

/** Packs npm packages for machines that don't have them. */
export class Bundler implements Packager {
  readonly #bundles = new Map<string, Packages>();

  /** One bundle for all the files, so that a module which two of them share exists only once. */
  bundle(unordered: Iterable<PackageFile>): Packages {
    const files = [...unordered].sort((a, b) => a.path.localeCompare(b.path));
    const key = JSON.stringify(files);
    let packages = this.#bundles.get(key);
    if (!packages) {
      const code = bundleCode(files);
      packages = code
        ? { files, bundle: deflateSync(code), prefersInstalled: /__dirname|__filename|__fileUrl/.test(code) }
        : { files, prefersInstalled: true };
      this.#bundles.set(key, packages);
    }
    return packages;
  }
}

/** Undefined for code that no bundle can hold, such as a native addon. */
function bundleCode(files: readonly PackageFile[]): string | undefined {
  // Loaded here because most jobs use no package in their functions.
  const esbuild: typeof Esbuild = load('esbuild');
  const requires = files.map(({ path }) => `require(${JSON.stringify(path)})`);
  try {
    const { outputFiles } = esbuild.buildSync({
      stdin: { contents: `module.exports = [${requires.join(', ')}];`, resolveDir: '/' },
      bundle: true,
      write: false,
      platform: 'node',
      format: 'cjs',
      target: NODE_TARGET,
      // These three make the bundle load the same files as Node did, and run all of each.
      conditions: [],
      mainFields: ['main'],
      ignoreAnnotations: true,
      keepNames: true,
      define: { 'import.meta.url': '__fileUrl', 'import.meta.dirname': '__dirname' },
      logLevel: 'silent',
    });
    return outputFiles[0]?.text;
  } catch (error) {
    if (error instanceof Error && 'errors' in error) return undefined;
    throw error;
  }
}
