// The entry point of dist/daemon/, which a supervisor starts for each daemon. Its arguments are only for `ps` to show.
import { enableCompileCache, flushCompileCache } from 'node:module';

enableCompileCache(`${import.meta.dirname}/../.cache`);
const { serveSupervisor } = await import('./daemon.ts');
serveSupervisor();
// Node would write the cache at an orderly exit, which a daemon never has.
flushCompileCache();
