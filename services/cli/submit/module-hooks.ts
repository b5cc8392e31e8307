// Teaches Node's module loader to run a job: TypeScript, its import paths, and `minidoop` wherever the job is.
import { readFileSync } from 'node:fs';
import { type LoadHookSync, type ResolveHookSync, registerHooks } from 'node:module';
import { fileURLToPath } from 'node:url';
import { type Compiled, compile, needsCompiling, PRECOMPILED_SUFFIX } from './compile.ts';

const INSTALLATION_URL = new URL('.', import.meta.url).href;

export type HookOptions = Readonly<{ isPrecompiled: boolean }>;

export function teachLoader(job: string, { isPrecompiled }: HookOptions): void {
  registerHooks({ resolve, load: loadWith(isPrecompiled ? readPrecompiled : (path) => compile(path, job)) });
}

function readPrecompiled(path: string): Compiled {
  return JSON.parse(readFileSync(path + PRECOMPILED_SUFFIX, 'utf8'));
}

const resolve: ResolveHookSync = (specifier, context, next) => {
  // Driver and executors must be of one version, even if the job's folder has another copy.
  if (/^minidoop(\/|$)/.test(specifier) && context.parentURL !== import.meta.url)
    return { url: import.meta.resolve(specifier), shortCircuit: true };
  if (isRequire(context)) return next(specifier, context);
  try {
    return next(specifier, context);
  } catch (error) {
    for (const spelling of otherSpellings(specifier)) {
      try {
        return next(spelling, context);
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

function loadWith(compiledOf: (path: string) => Compiled): LoadHookSync {
  return (url, context, next) => {
    if (isRequire(context) || !url.startsWith('file:') || url.startsWith(INSTALLATION_URL))
      return next(url, context);
    const path = fileURLToPath(url);
    if (!needsCompiling(path)) return next(url, context);
    const { source, isModule } = compiledOf(path);
    if (path.endsWith('.js') && !isModule) return next(url, context);
    return { format: 'module', source, shortCircuit: true };
  };
}

/** CommonJS keeps Node's own rules: to `require`, a JSON file is its value and not a module around it. */
function isRequire({ conditions }: Readonly<{ conditions: readonly string[] }>): boolean {
  return conditions.includes('require');
}
