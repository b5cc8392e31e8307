// The entry point of dist/driver.js, which runs a job in cluster mode: `node driver.js JOB ARGS...`.
import { findJob, runJob } from './run-job.ts';

const [job = '', ...args] = process.argv.slice(2);
await runJob(findJob(job), args, { isPrecompiled: true });
