// Bundles the programs into dist/. With --types, also writes the declarations that users compile against.
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const entryPoints = {
  minidoop: 'services/cli/main.ts',
  index: 'services/cluster/index.ts',
  engine: 'services/engine/index.ts',
};

rmSync('dist', { recursive: true, force: true });

await build({
  entryPoints: Object.fromEntries(Object.entries(entryPoints).filter(([, path]) => existsSync(path))),
  outdir: 'dist',
  bundle: true,
  // A command loads only the chunks that it uses.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // These load native binaries from their own folders.
  external: ['level', 'esbuild'],
  // Bundled CommonJS libraries call require() for Node's built-in modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  logLevel: 'warning',
});

if (process.argv.includes('--types')) {
  const flags = ['--noEmit', 'false', '--declaration', '--emitDeclarationOnly', '--outDir', 'dist/types'];
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...flags], { stdio: 'inherit' });
}
