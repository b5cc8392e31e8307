import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BuildFailure, BuildOptions, Metafile } from 'esbuild';

export const COMPILE_FAILED = 'ERR_JOB_COMPILE_FAILED';
/** A cluster's nodes have no compiler, so a file is shipped with its `Compiled` beside it, under this ending. */
export const PRECOMPILED_SUFFIX = '.compiled';

export type Compiled = Readonly<{ source: string; isModule: boolean }>;

/** The user's JavaScript too, so that it may use `import` in any folder, and has clear syntax errors. */
export function needsCompiling(path: string): boolean {
  return /\.(m?ts|tsx)$/.test(path) || (/\.(m?js|json)$/.test(path) && !path.includes('/node_modules/'));
}

export async function compile(path: string, nodeVersion = process.versions.node): Promise<Compiled> {
  const { text, metafile } = await build({
    entryPoints: [path],
    // Nothing is written. The source map's paths are relative to this one.
    outfile: `${path}.out.js`,
    target: `node${nodeVersion}`,
    sourcemap: 'inline',
    // Errors name the user's own file, wherever the output runs.
    sourceRoot: pathToFileURL(`${dirname(path)}/`).href,
  });
  return { source: text, isModule: hasModuleSyntax(metafile) };
}

/** Builds in memory. Rejects with the compiler's messages. */
export async function build(options: BuildOptions): Promise<{ text: string; metafile: Metafile }> {
  const esbuild = await import('esbuild');
  try {
    const { outputFiles, metafile } = await esbuild.build({
      format: 'esm',
      platform: 'node',
      logLevel: 'silent',
      ...options,
      write: false,
      metafile: true,
    });
    return { text: outputFiles[0]?.text ?? '', metafile };
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    const messages = await esbuild.formatMessages(errors, { kind: 'error', color: false });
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
