import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { exitStatusOf, signalGroup } from '../../../shared/host/real/processes.ts';
import { asError, hasCode } from '../../../shared/util/errors.ts';
import { type StartOptions, startCluster } from '../../cluster/edge/throw-away.ts';
import { printWarning } from './output.ts';
import { onStopSignal } from './signals.ts';

// As a shell has them.
const NOT_RUNNABLE = 126;
const NOT_FOUND = 127;

/** How long an interrupted command may take to clean up after itself. */
const GRACE_MS = 10_000;

export async function run(command: string, args: readonly string[], options: StartOptions): Promise<void> {
  let child: ChildProcess | undefined;
  let interruption: NodeJS.Signals | undefined;
  const start = new AbortController();
  // In a group of its own, all that the command starts can be ended with it. But it would lose the terminal,
  // which anyway sends Ctrl-C to all of them.
  const detached = !hasTerminal();
  const signalCommand = (signal: NodeJS.Signals): void => {
    if (detached) signalGroup(child?.pid, signal);
    else child?.kill(signal);
  };
  onStopSignal((signal) => {
    start.abort();
    interruption = signal;
    signalCommand(signal);
    setTimeout(() => signalCommand('SIGKILL'), GRACE_MS).unref();
  });

  const cluster = await startCluster({ ...options, onWarning: printWarning, signal: start.signal }).catch(
    (error) => {
      if (!interruption) throw error;
      process.exitCode = exitStatusOf(null, interruption);
    },
  );
  if (!cluster) return;
  try {
    if (!interruption)
      child = spawn(command, args, { detached, stdio: 'inherit', env: { ...process.env, ...cluster.env } });
    const [status, signal] = child ? await once(child, 'exit') : [null, interruption];
    process.exitCode = exitStatusOf(status, signal);
  } catch (error) {
    const missing = hasCode(error, 'ENOENT');
    printWarning(`${command}: ${missing ? 'command not found' : asError(error).message}`);
    process.exitCode = missing ? NOT_FOUND : NOT_RUNNABLE;
  } finally {
    signalCommand('SIGKILL');
    await cluster.stop();
  }
}

function hasTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return false;
  }
}
