#!/usr/bin/env node
import { enableCompileCache } from 'node:module';

// Compiling is most of a short command's time. The cache lies in the installation, so it leaves no file elsewhere.
enableCompileCache(`${import.meta.dirname}/.cache`);
await import('./program.ts');
