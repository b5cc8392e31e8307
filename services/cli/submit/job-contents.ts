// Finds all that a job needs from this machine's disk.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { IN_MEMORY, rethrowReadably } from './compile.ts';

const PACKAGE_NAME = /^(@[^/]+\/)?[^./#][^/]*/;
const SCRIPT = /\.([cm]?[jt]s|tsx)$/;
const ALREADY_SEEN = Symbol('already seen');

/** Every path is absolute, and leads through no link. */
export class JobContents {
  /** What the job imports, directly or not, and the package.json files that govern those. */
  readonly files = new Set<string>();
  /** Installed packages go whole, since they may read their own folders. */
  readonly packages = new Set<string>();
  /** From where Node looks for a package to where it is, as with pnpm and workspaces. */
  readonly links = new Map<string, string>();

  static async of(job: string): Promise<JobContents> {
    const contents = new JobContents();
    const { metafile } = await build({
      ...IN_MEMORY,
      entryPoints: [job],
      bundle: true,
      // These make the compiler find the same files as Node does.
      conditions: [],
      mainFields: ['main'],
      plugins: [contents.#tracer()],
    }).catch(rethrowReadably);
    for (const input of Object.keys(metafile.inputs)) contents.#addFile(resolve(input));
    return contents;
  }

  #tracer(): Plugin {
    return {
      name: 'trace',
      setup: (compiler) =>
        compiler.onResolve({ filter: /^/ }, async ({ path, resolveDir, kind, pluginData }) => {
          if (pluginData === ALREADY_SEEN || kind === 'entry-point') return undefined;
          const name = PACKAGE_NAME.exec(path)?.[0];
          if (isBuiltin(path) || name === 'minidoop') return { external: true };
          if (name) this.#addPackage(name, resolveDir);
          if (!isInstalled(resolveDir)) return undefined;
          // A package may ask for an addon, or for something optional that is not there.
          const found = await compiler.resolve(path, { resolveDir, kind, pluginData: ALREADY_SEEN });
          return SCRIPT.test(found.path) ? undefined : { external: true };
        }),
    };
  }

  #addFile(path: string): void {
    // Some of the compiler's inputs are its own inventions.
    if (!existsSync(path)) return;
    this.files.add(path);
    const manifest = findUpwards(dirname(path), 'package.json');
    if (manifest) this.files.add(manifest);
  }

  #addPackage(name: string, importerDir: string): void {
    const sought = findUpwards(importerDir, join('node_modules', name));
    if (!sought || name === 'minidoop') return;
    const dir = realpathSync(sought);
    if (dir !== sought) this.links.set(sought, dir);
    const manifest = join(dir, 'package.json');
    if (this.packages.has(dir) || !existsSync(manifest)) return;
    this.files.add(manifest);
    if (!isInstalled(dir)) return;
    this.packages.add(dir);
    // Some are loaded by a name that no compiler can see.
    const { dependencies, optionalDependencies } = JSON.parse(readFileSync(manifest, 'utf8').trim());
    for (const needed of Object.keys({ ...dependencies, ...optionalDependencies }))
      this.#addPackage(needed, dir);
  }
}

function isInstalled(dir: string): boolean {
  return dir.includes('/node_modules/');
}

function findUpwards(dir: string, name: string): string | undefined {
  const path = join(dir, name);
  if (existsSync(path)) return path;
  return dir === dirname(dir) ? undefined : findUpwards(dirname(dir), name);
}
