// Teaches Node's module loader to run a job: TypeScript, its import paths, and `minidoop` wherever the job is.
import type { LoadHook, ResolveHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { BuildFailure, Metafile } from 'esbuild';

export const HOOKS_URL = import.meta.url;
export const COMPILE_FAILED = 'ERR_JOB_COMPILE_FAILED';

const INSTALLATION_URL = new URL('.', HOOKS_URL).href;
const TYPESCRIPT = /\.(m?ts|tsx)$/;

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
  if (!needsCompiling(url)) return next(url, context);
  const path = fileURLToPath(url);
  const { source, isModule } = await compile(path);
  if (path.endsWith('.js') && !isModule) return next(url, context);
  return { format: 'module', source, shortCircuit: true };
};

/** The user's JavaScript too, so that it may use `import` in any folder, and has clear syntax errors. */
function needsCompiling(url: string): boolean {
  const { protocol, pathname } = new URL(url);
  if (protocol !== 'file:') return false;
  if (TYPESCRIPT.test(pathname)) return true;
  return (
    /\.(m?js|json)$/.test(pathname) &&
    !pathname.includes('/node_modules/') &&
    !url.startsWith(INSTALLATION_URL)
  );
}

async function compile(path: string): Promise<{ source: string; isModule: boolean }> {
  const { build, formatMessages } = await import('esbuild');
  try {
    const { outputFiles, metafile } = await build({
      entryPoints: [path],
      // Nothing is written. The source map's paths are relative to this one.
      outfile: `${path}.out.js`,
      write: false,
      metafile: true,
      format: 'esm',
      platform: 'node',
      target: `node${process.versions.node}`,
      sourcemap: 'inline',
      logLevel: 'silent',
    });
    return { source: outputFiles[0]?.text ?? '', isModule: hasModuleSyntax(metafile) };
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    const messages = await formatMessages(errors, { kind: 'error', color: false });
    throw Object.assign(new Error(messages.join('').trimEnd()), { code: COMPILE_FAILED });
  }
}

function hasModuleSyntax({ inputs, outputs }: Metafile): boolean {
  if (Object.values(inputs).some(({ format }) => format === 'esm')) return true;
  // In a CommonJS package, esbuild doesn't count imports alone.
  return Object.values(outputs).some(({ imports }) =>
    imports.some(({ kind }) => kind === 'import-statement'),
  );
}
