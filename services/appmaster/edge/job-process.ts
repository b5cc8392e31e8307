// The driver has a process of its own, so that the master outlives its crash, and keeps up its heartbeats
// while the job computes.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { Logger } from '../../../shared/host/host.ts';
import type { Job, Setup } from '../../engine/application/container.ts';
import type { JobMessage } from '../../engine/edge/in-container.ts';
import type { JobProcess } from '../application-master.ts';

const QUOTED_CHARS = 4000;
/** A process that the job has started may hold its standard error open for ever. */
const LAST_OUTPUT_WAIT_MS = 1000;

export function startJob({ command: [script, ...args] }: Job, log: Logger): JobProcess {
  const child = fork(script, args, { stdio: ['ignore', 'inherit', 'pipe', 'ipc'] });
  process.on('exit', () => child.kill('SIGKILL'));
  log.info({ pid: child.pid }, 'started the driver');

  const setup = Promise.withResolvers<Setup>();
  child.on('message', (message: JobMessage | null) => {
    if (message?.minidoopSetup) setup.resolve(message.minidoopSetup);
    if (message?.minidoopProgress) log.info({}, message.minidoopProgress);
  });
  let lastWords = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    process.stderr.write(text);
    lastWords = (lastWords + text).slice(-QUOTED_CHARS);
  });

  const closed = new Promise((resolve) => child.on('close', resolve));
  const verdict = once(child, 'exit').then(async ([status, signal]) => {
    await Promise.race([closed, setTimeout(LAST_OUTPUT_WAIT_MS)]);
    if (status === 0) return undefined;
    const end = signal ? `was killed by ${signal}` : `exited with status ${status}`;
    return `The driver ${end}.\n${lastWords}`.trimEnd();
  });
  return { setup: setup.promise, verdict };
}
