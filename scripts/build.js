// Bundles the programs into dist/. With --types, also writes the declarations that users compile against.
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const entryPoints = {
  minidoop: 'services/cli/main.ts',
  index: 'services/cluster/index.ts',
  hdfs: 'shared/hdfs/edge/index.ts',
  engine: 'services/engine/index.ts',
  driver: 'services/cli/submit/driver-main.ts',
};

rmSync('dist', { recursive: true, force: true });

const common = {
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node26',
  // Bundled CommonJS libraries call require() for Node's built-in modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  logLevel: 'warning',
};

await build({
  ...common,
  entryPoints: Object.fromEntries(Object.entries(entryPoints).filter(([, path]) => existsSync(path))),
  // A command loads only the chunks that it uses.
  splitting: true,
  // These load native binaries from their own folders.
  external: ['level', 'esbuild'],
});

// Each chunk costs a start a millisecond, and built apart, a daemon has few of them.
await build({
  ...common,
  entryPoints: ['services/cluster/edge/processes/main.ts'],
  outdir: 'dist/daemon',
  splitting: true,
  external: ['level'],
});

// The engine's containers get this one file through HDFS. They never call the parts of Host that need more.
await build({
  ...common,
  entryPoints: { container: 'services/appmaster/edge/main.ts' },
  external: ['./store.ts', './archives.ts'],
});

if (process.argv.includes('--types')) {
  const flags = ['--noEmit', 'false', '--declaration', '--emitDeclarationOnly'];
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...flags], { stdio: 'inherit' });
  for (const folder of ['examples', 'test']) rmSync(`dist/types/${folder}`, { recursive: true, force: true });
}
