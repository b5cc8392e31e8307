import { copyFile, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runTool } from '../../support/program.ts';
import { cachedFolder } from './cache.ts';

const MODULE_FILES = ['go.mod', 'go.sum'].map((name) => fileURLToPath(new URL(name, import.meta.url)));

/** The executable of a one-file program, which may import the modules of `go.mod`. */
export async function buildGoProgram(source: string): Promise<string> {
  const files = [...MODULE_FILES, source];
  const contents = await Promise.all(files.map((file) => readFile(file)));
  const built = await cachedFolder('go', contents, async (folder) => {
    for (const file of files) await copyFile(file, join(folder, basename(file)));
    await runTool('go', ['build', '-o', 'program', '.'], { cwd: folder, env: { CGO_ENABLED: '0' } });
  });
  return join(built, 'program');
}
