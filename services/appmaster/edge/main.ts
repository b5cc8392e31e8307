// The entry point of dist/container.js, which YARN starts as `node ... appmaster` or `node ... executor`.
import { lookup } from 'node:dns/promises';
import type { LogMethod } from '../../../shared/host/host.ts';
import { silentLog } from '../../../shared/host/log.ts';
import { createRealHost } from '../../../shared/host/real/index.ts';
import { createCodeUnpacker } from '../../engine/edge/code/unpacker.ts';
import { runContainer } from '../index.ts';

/** People read a container's log as it is, beside whatever their own functions print. */
function logAs(level: string): LogMethod {
  return (fields, message) => console.error(new Date().toISOString(), level, message, fields);
}

const hostname = process.env.NM_HOST ?? '127.0.0.1';
const { address: ip } = await lookup(hostname, { family: 4 });
const log = { ...silentLog, info: logAs('INFO'), warn: logAs('WARN'), error: logAs('ERROR') };

const status = await runContainer(createRealHost({ hostname, ip, log }), {
  role: process.argv[2],
  env: process.env,
  workDir: process.cwd(),
  pid: process.pid,
  unpacker: createCodeUnpacker(),
});
process.exit(status);
