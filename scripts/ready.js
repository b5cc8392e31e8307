// Lets any npm script be the first command in a fresh clone: installs what is missing, then builds.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/esbuild')) {
  execFileSync('npm', ['ci', '--ignore-scripts', '--include=dev'], { stdio: ['ignore', 2, 2] });
}
await import('./build.js');
