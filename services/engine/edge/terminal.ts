// What a job tells its user. All of it goes to standard error, since standard output is the job's own.
import type { Logger } from '../../../shared/host/host.ts';
import { silentLog } from '../../../shared/host/log.ts';
import { asError } from '../../../shared/util/errors.ts';
import type { EngineEvent, StageInfo } from '../events.ts';

function warn(fields: object, message: string): void {
  const cause = 'err' in fields ? `: ${asError(fields.err).message}` : '';
  process.stderr.write(`minidoop: ${message}${cause}\n`);
}

export const terminalLog: Logger = { ...silentLog, warn, error: warn };

export function printProgress(event: EngineEvent): void {
  const line = describe(event);
  if (line) process.stderr.write(`${line}\n`);
}

function describe(event: EngineEvent): string | undefined {
  switch (event.kind) {
    case 'applicationWaiting':
      return `${event.applicationId} is waiting: ${event.reason}`;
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
