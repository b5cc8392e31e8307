// The entry point of dist/daemon.js, which a supervisor starts for each daemon: `node daemon.js ROLE NAME`.
import { enableCompileCache, flushCompileCache } from 'node:module';
import type { Role } from '../../topology.ts';

enableCompileCache(`${import.meta.dirname}/.cache`);
const { serveSupervisor } = await import('./daemon.ts');
await serveSupervisor(process.argv[2] as Role);
// Node would write the cache at an orderly exit, which a daemon never has.
flushCompileCache();
