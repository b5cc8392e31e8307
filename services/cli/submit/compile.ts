import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BuildFailure, Metafile } from 'esbuild';
import { NODE_TARGET } from '../../../shared/util/node-version.ts';

export const COMPILE_FAILED = 'ERR_JOB_COMPILE_FAILED';
/** A cluster's nodes have no compiler, so a file is shipped with its `Compiled` beside it, under this ending. */
export const PRECOMPILED_SUFFIX = '.compiled';

export type Compiled = Readonly<{ source: string; isModule: boolean }>;

/** The user's JavaScript too, so that it may use `import` in any folder, and has clear syntax errors. */
export function needsCompiling(path: string): boolean {
  return /\.(m?ts|tsx)$/.test(path) || (/\.(m?js|json)$/.test(path) && !path.includes('/node_modules/'));
}

export const IN_MEMORY = {
  format: 'esm',
  platform: 'node',
  logLevel: 'silent',
  write: false,
  metafile: true,
} as const;

/** Loaded late, since a cluster's nodes don't have it. */
const compiler = (): typeof import('esbuild') => createRequire(import.meta.url)('esbuild');

export function compile(path: string, job: string): Compiled {
  try {
    const { outputFiles, metafile } = compiler().buildSync({
      ...IN_MEMORY,
      entryPoints: [path],
      // Nothing is written. The source map's paths are relative to this one.
      outfile: `${path}.out.js`,
      target: NODE_TARGET,
      // To Node, the main module is minidoop's own.
      define: { 'import.meta.main': String(path === job) },
      sourcemap: 'inline',
      // Errors name the user's own file, wherever the output runs.
      sourceRoot: pathToFileURL(`${dirname(path)}/`).href,
    });
    return { source: outputFiles[0]?.text ?? '', isModule: hasModuleSyntax(metafile) };
  } catch (error) {
    return rethrowReadably(error);
  }
}

/** A failed build becomes an error with the compiler's messages. */
export function rethrowReadably(error: unknown): never {
  const { errors } = error as Partial<BuildFailure>;
  if (!errors) throw error;
  const messages = compiler().formatMessagesSync(errors, { kind: 'error', color: false });
  throw Object.assign(new Error(messages.join('').trimEnd()), { code: COMPILE_FAILED });
}

function hasModuleSyntax({ inputs, outputs }: Metafile): boolean {
  if (Object.values(inputs).some(({ format }) => format === 'esm')) return true;
  // In a CommonJS package, esbuild doesn't count imports alone.
  return Object.values(outputs).some(({ imports }) =>
    imports.some(({ kind }) => kind === 'import-statement'),
  );
}
