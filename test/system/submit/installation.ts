import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';

export const PROJECT_DIR = join(import.meta.dirname, '../../..');

const LIBRARIES = ['esbuild', 'commander', 'eslint-scope'];

/** `minidoop submit` and the code packer, bundled and laid out as npm installs them. */
export function install() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'minidoop-submit-')));
  const modules = join(root, 'global/node_modules');
  const packageDir = join(modules, 'minidoop');
  buildSync({
    entryPoints: ['cli', 'engine'].map((name) => join(import.meta.dirname, `fixtures/${name}.ts`)),
    outdir: join(packageDir, 'dist'),
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    external: [...LIBRARIES, 'level'],
  });
  const manifest = { name: 'minidoop', type: 'module', exports: { './engine': './dist/engine.js' } };
  writeFileSync(join(packageDir, 'package.json'), JSON.stringify(manifest));
  for (const name of LIBRARIES) {
    symlinkSync(join(PROJECT_DIR, 'node_modules', name), join(modules, name));
  }

  return {
    cli: join(packageDir, 'dist/cli.js'),
    engine: join(packageDir, 'dist/engine.js'),
    /** A new folder from which no node_modules can be reached. */
    folderWith(files) {
      const dir = mkdtempSync(join(root, 'my jobs #'));
      for (const [name, text] of Object.entries(files)) {
        mkdirSync(dirname(join(dir, name)), { recursive: true });
        writeFileSync(join(dir, name), text);
      }
      return dir;
    },
    remove: () => rmSync(root, { recursive: true }),
  };
}
