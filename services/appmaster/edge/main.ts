// The entry point of dist/container.js, which YARN starts with the container's role as its argument.
import type { LogMethod } from '../../../shared/host/host.ts';
import { silentLog } from '../../../shared/host/log.ts';
import { keepHeapAndBuffersWithinLimit } from '../../../shared/host/real/heap.ts';
import { createRealHost } from '../../../shared/host/real/index.ts';
import { createCodeUnpacker } from '../../engine/edge/code/unpacker.ts';
import { containerAddress, WORK_DIR_VARIABLE } from '../../engine/edge/in-container.ts';
import { runContainer } from '../index.ts';
import { startJob } from './job-process.ts';

/** People read a container's log as it is, beside whatever their own functions print. */
function logAs(level: string): LogMethod {
  return (fields, message) =>
    console.error(
      new Date().toISOString(),
      level,
      message,
      ...(Object.keys(fields).length > 0 ? [fields] : []),
    );
}

keepHeapAndBuffersWithinLimit();

const log = { ...silentLog, info: logAs('INFO'), warn: logAs('WARN'), error: logAs('ERROR') };
process.env[WORK_DIR_VARIABLE] = process.cwd();

const status = await runContainer(createRealHost({ ...(await containerAddress()), log }), {
  startJob: (job) => startJob(job, log),
  role: process.argv[2],
  env: process.env,
  workDir: process.cwd(),
  pid: process.pid,
  unpacker: createCodeUnpacker(),
  nextUncaughtError: () => new Promise((resolve) => process.on('uncaughtException', resolve)),
});
process.exit(status);
