import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import type { ChildProcess, Launch, Processes } from '../processes.ts';
import { processTreeOf } from './process-trees.ts';
import { watchdogLines } from './watchdog.ts';

const SCRIPT_NAME = 'launch_container.sh';
/** What a shell reports for a command that it could not start. */
const NOT_STARTED = 127;

export const realProcesses: Processes = { launch };

/** One number for how a process ended, as a shell reports it. */
export function exitStatusOf(status: number | null, signal: NodeJS.Signals): number {
  return status ?? 128 + constants.signals[signal];
}

export function signalGroup(leaderPid: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (leaderPid) process.kill(-leaderPid, signal);
  } catch {
    // The group has gone already.
  }
}

function launch(program: Launch): ChildProcess {
  const script = join(program.workDir, SCRIPT_NAME);
  writeFileSync(script, scriptOf(program), { mode: 0o700 });
  const output = openSync(program.outputFile, 'a');
  const child = spawn('/bin/bash', [script], {
    cwd: program.workDir,
    env: Object.fromEntries(program.inherit.map((name) => [name, process.env[name]])),
    stdio: ['ignore', output, output, 'pipe'],
    detached: true,
  });
  closeSync(output);

  let groupIsOurs = true;
  const signal = (name: NodeJS.Signals): void => signalGroup(groupIsOurs ? child.pid : undefined, name);
  const exited = once(child, 'exit')
    .then(([status, killer]) => exitStatusOf(status, killer))
    .catch(() => NOT_STARTED)
    .finally(() => {
      signal('SIGKILL');
      // From here on the number may be another process's.
      groupIsOurs = false;
      child.stdio[3]?.destroy();
    });
  const { pid = 0 } = child;
  return { pid, exited, signal, tree: async () => (pid && groupIsOurs ? processTreeOf(pid) : []) };
}

/** Nothing is escaped, on purpose: YARN's applications count on this one round of shell expansion. */
function scriptOf({ environment, command }: Launch): string {
  const exports = environment.map(([name, value]) => `export ${name}="${value}"`);
  return [
    '#!/bin/bash',
    ...watchdogLines(randomUUID()),
    ...exports,
    `exec /bin/bash -c "${command}" 3<&-`,
    '',
  ].join('\n');
}
