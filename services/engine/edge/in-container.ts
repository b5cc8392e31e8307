// What the processes in a container have in common.
import { lookup } from 'node:dns/promises';
import type { Setup } from '../application/container.ts';

/** Set in every container. It holds the working folder, which the job may leave. */
export const WORK_DIR_VARIABLE = 'MINIDOOP_WORK_DIR';
/** In cluster mode, the job's files and packages are unpacked here, under the paths that they had. */
export const JOB_FOLDER = 'minidoop-job';

/** From the job's process to the ApplicationMaster that has started it. */
export type JobMessage = Readonly<{ minidoopSetup?: Setup; minidoopProgress?: string }>;

export async function containerAddress(): Promise<{ hostname: string; ip: string }> {
  const hostname = process.env.NM_HOST ?? '127.0.0.1';
  return { hostname, ip: (await lookup(hostname, { family: 4 })).address };
}
