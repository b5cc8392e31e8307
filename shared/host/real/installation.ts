import { createRequire } from 'node:module';
import { dirname } from 'node:path';

/** The folder of minidoop's own package, whose `dist` holds the programs that it starts. */
export function installationDir(): string {
  return dirname(createRequire(import.meta.url).resolve('minidoop/package.json'));
}
