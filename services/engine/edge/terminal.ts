// What a job tells its user. All of it goes to standard error, since standard output is the job's own.
import type { Logger } from '../../../shared/host/host.ts';
import { silentLog } from '../../../shared/host/log.ts';
import { asError } from '../../../shared/util/errors.ts';
import type { EngineEvent, EngineListener, StageInfo } from '../events.ts';
import { ProgressBar } from './progress-bar.ts';

let bar: ProgressBar | undefined;

function print(line: string): void {
  bar?.erase();
  process.stderr.write(`${line}\n`);
}

function warn(fields: object, message: string): void {
  print(`minidoop: ${message}${'err' in fields ? `: ${asError(fields.err).message}` : ''}`);
}

export const terminalLog: Logger = { ...silentLog, warn, error: warn };

/** On a terminal, a bar takes the place of the lines about stages. */
export function progressPrinter(): EngineListener {
  const printLine = progressLines(print);
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return printLine;
  const own = new ProgressBar(process.stderr);
  bar = own;
  return (event) => {
    own.note(event);
    if (event.kind !== 'stageStarted' && event.kind !== 'stageFinished') printLine(event);
  };
}

export function progressLines(write: (line: string) => void): EngineListener {
  return (event) => {
    const line = describe(event);
    if (line) write(line);
  };
}

function describe(event: EngineEvent): string | undefined {
  switch (event.kind) {
    case 'applicationWaiting':
      return `${event.applicationId} is waiting: ${event.reason || 'its ApplicationMaster is starting'}`;
    case 'applicationStarted':
      return `${event.applicationId} is running${event.attempt > 1 ? ` again, as attempt ${event.attempt}` : ''}`;
    case 'executorAdded':
      return `Executor ${event.executor.id} started on ${event.executor.host}, pid ${event.executor.pid}`;
    case 'executorLost':
      return `Executor ${event.executor.id} on ${event.executor.host} was lost: ${event.reason}`;
    case 'stageStarted':
      return `${title(event.stage)} is running ${event.tasks} ${event.tasks === 1 ? 'task' : 'tasks'}`;
    case 'stageFinished':
      return `${title(event.stage)} has finished`;
    case 'taskFailed':
      return `${title(event.stage)}: task ${event.partition} failed: ${event.reason.split('\n', 1)[0]}`;
    case 'executorReleased':
      return `Executor ${event.executor.id} on ${event.executor.host} was idle, and has been released`;
    case 'jobStarted':
    case 'jobEnded':
    case 'taskFinished':
      return undefined;
  }
}

function title({ id, name }: StageInfo): string {
  return `Stage ${id} (${name})`;
}
