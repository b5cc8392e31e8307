// Teaches Node's module loader to run a job: TypeScript, its import paths, and `minidoop` wherever the job is.
import { readFile } from 'node:fs/promises';
import type { InitializeHook, LoadHook, ResolveHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import { type Compiled, compile, needsCompiling, PRECOMPILED_SUFFIX } from './compile.ts';

export const HOOKS_URL = import.meta.url;

const INSTALLATION_URL = new URL('.', HOOKS_URL).href;

export type HookOptions = Readonly<{ isPrecompiled: boolean }>;

let compiledOf: (path: string) => Promise<Compiled> = compile;

export const initialize: InitializeHook<HookOptions> = ({ isPrecompiled }) => {
  if (isPrecompiled)
    compiledOf = async (path) => JSON.parse(await readFile(path + PRECOMPILED_SUFFIX, 'utf8'));
};

export const resolve: ResolveHook = async (specifier, context, next) => {
  // Driver and executors must be of one version, even if the job's folder has another copy.
  if (/^minidoop(\/|$)/.test(specifier)) return next(specifier, { ...context, parentURL: HOOKS_URL });
  try {
    return await next(specifier, context);
  } catch (error) {
    for (const spelling of otherSpellings(specifier)) {
      try {
        return await next(spelling, context);
      } catch {
        // If none is found, the error to show is the one about what the user wrote.
      }
    }
    throw error;
  }
};

/** TypeScript lets an import leave out the extension, or name the .js file that a .ts file would become. */
function otherSpellings(specifier: string): string[] {
  if (/^\..*\.m?js$/.test(specifier)) return [specifier.replace(/js$/, 'ts')];
  return ['.ts', '.js', '/index.ts', '/index.js'].map((ending) => specifier + ending);
}

export const load: LoadHook = async (url, context, next) => {
  if (!url.startsWith('file:') || url.startsWith(INSTALLATION_URL)) return next(url, context);
  const path = fileURLToPath(url);
  if (!needsCompiling(path)) return next(url, context);
  const { source, isModule } = await compiledOf(path);
  if (path.endsWith('.js') && !isModule) return next(url, context);
  return { format: 'module', source, shortCircuit: true };
};
