#!/usr/bin/env node
import { LEAST_NODE_MAJOR } from '../../shared/util/node-version.ts';

// Before anything else is loaded, which an older Node.js would meet with a syntax error.
if (Number.parseInt(process.versions.node, 10) < LEAST_NODE_MAJOR) {
  console.error(`minidoop needs Node.js ${LEAST_NODE_MAJOR} or later, but this is ${process.versions.node}.`);
  process.exit(1);
}

// Compiling is most of a short command's time. The cache lies in the installation, so it leaves no file elsewhere.
process.getBuiltinModule('node:module').enableCompileCache(`${import.meta.dirname}/.cache`);
await import('./program.ts');
