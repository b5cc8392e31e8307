// The commands that act on a cluster that is already running.
import { setTimeout as sleep } from 'node:timers/promises';
import { findRunning } from '../../../shared/config/edge/client-config.ts';
import { isRunning } from '../../../shared/host/real/process-table.ts';
import { environmentOf } from '../../cluster/edge/status.ts';
import type { Fault } from '../../cluster/faults/fault.ts';
import { AdminClient } from './admin-client.ts';
import { printStatus, printWarning } from './output.ts';

const POLL_MS = 5;
/** A program that embeds a cluster lives on after it, so the wait for the process has an end. */
const EXIT_WAIT_MS = 2000;

export async function status(dir: string, options: Readonly<{ json?: boolean }>): Promise<void> {
  printStatus((await AdminClient.connect(dir)).status, options);
}

export async function env(dir: string): Promise<void> {
  for (const [name, value] of Object.entries(environmentOf((await AdminClient.connect(dir)).status))) {
    console.log(`export ${name}='${value.replaceAll("'", "'\\''")}'`);
  }
}

export async function fault(dir: string, wanted: object): Promise<void> {
  const { admin } = await AdminClient.connect(dir);
  await admin.request('POST', '/faults', wanted);
}

export async function listFaults(dir: string): Promise<void> {
  const { admin } = await AdminClient.connect(dir);
  for (const standing of await admin.request<Fault[]>('GET', '/faults'))
    console.log(JSON.stringify(standing));
}

export async function clearFaults(dir: string): Promise<void> {
  const { admin } = await AdminClient.connect(dir);
  await admin.request('DELETE', '/faults');
}

export async function advanceClock(dir: string, advance: string): Promise<void> {
  const { admin } = await AdminClient.connect(dir);
  await admin.request('POST', '/clock', { advance });
}

export async function down(dir: string): Promise<void> {
  if (!findRunning(dir)) return printWarning(`No cluster is running in ${dir}.`);
  const { admin, status } = await AdminClient.connect(dir);
  await admin.request('POST', '/shutdown');
  while (findRunning(dir)?.pid === status.pid) await sleep(POLL_MS);
  for (let waitedMs = 0; waitedMs < EXIT_WAIT_MS && isRunning(status.pid); waitedMs += POLL_MS)
    await sleep(POLL_MS);
}
