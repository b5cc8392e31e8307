// Programs that a benchmark runs, bundled as the product is. Under tsx, its time and memory would count as theirs.
import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { NODE_TARGET } from '../../shared/util/node-version.ts';
import { Program } from '../interop/harness/index.ts';

/** The sources are relative to this folder. Each program goes by its file's name. */
export async function bundlePrograms(dir: string, sources: readonly string[]): Promise<void> {
  await symlink(beside('../../node_modules'), join(dir, 'node_modules'));
  await build({
    entryPoints: sources.map(beside),
    outdir: dir,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    target: NODE_TARGET,
  });
}

/** Its first argument is `dir`. */
export function launch(dir: string, name: string, args: readonly string[] = []): Program {
  return new Program(process.execPath, ['--expose-gc', join(dir, `${name}.mjs`), dir, ...args], { name });
}

function beside(path: string): string {
  return fileURLToPath(new URL(path, import.meta.url));
}
