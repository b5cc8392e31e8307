// Sums up an event log.
import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { StageInfo } from '../events.ts';
import { LOG_VERSION, type LogEntry, type LogHeader } from './event-log.ts';

const NEWLINE = 0x0a;

/** `unfinished` is still running, or was cut short. Its `endMs` is that of the last that is known of it. */
export type Span = {
  status: 'succeeded' | 'failed' | 'unfinished';
  startMs: number;
  endMs: number;
  failure?: string;
};
export type JobHistory = StageInfo & Span;
export type StageHistory = StageInfo &
  Span & { tasks: number; failedTasks: number; taskMs: number; slowestTaskMs: number };
export type ExecutorHistory = { id: string; host: string; tasks: number; end?: string };
export type History = LogHeader &
  Span & { jobs: JobHistory[]; stages: StageHistory[]; executors: ExecutorHistory[] };

/** Undefined for a log that has not got its first line yet. */
export async function readHistory(hdfs: HdfsClient, path: string): Promise<History | undefined> {
  let tally: Tally | undefined;
  for await (const entry of entriesOf(hdfs, path)) {
    if (tally) tally.note(entry);
    else if (entry.kind !== 'logStarted') throw new Error(`${path} is not an event log of minidoop`);
    else if (entry.version === LOG_VERSION) tally = new Tally(entry);
    else
      throw new Error(`${path} has version ${entry.version}, and this minidoop reads version ${LOG_VERSION}`);
  }
  return tally?.history();
}

/** Leaves out a last line that a crash has cut short. */
async function* entriesOf(hdfs: HdfsClient, path: string): AsyncIterable<LogEntry> {
  let rest = Buffer.alloc(0);
  let lineNumber = 0;
  for await (const chunk of (await hdfs.open(path)).chunks()) {
    rest = Buffer.concat([rest, chunk]);
    for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
      yield parseEntry(rest.toString('utf8', 0, end), `${path}:${++lineNumber}`);
      rest = rest.subarray(end + 1);
    }
  }
}

function parseEntry(line: string, place: string): LogEntry {
  try {
    return Object(JSON.parse(line));
  } catch {
    throw new Error(`${place} is not JSON`);
  }
}

class Tally {
  readonly #application: LogHeader & Span;
  readonly #jobs = new Map<number, JobHistory>();
  readonly #stages = new Map<number, StageHistory>();
  readonly #executors = new Map<string, ExecutorHistory>();

  constructor({ applicationId, name, user, timeMs }: LogHeader & { timeMs: number }) {
    this.#application = { applicationId, name, user, ...begun(timeMs) };
  }

  history(): History {
    const [jobs, stages, executors] = [
      [...this.#jobs.values()],
      [...this.#stages.values()],
      [...this.#executors.values()],
    ];
    return { ...this.#application, jobs, stages, executors };
  }

  /** Kinds that a later release has added are passed over. */
  note(entry: LogEntry): void {
    const { timeMs } = entry;
    this.#application.endMs = timeMs;
    switch (entry.kind) {
      case 'applicationEnded':
        Object.assign(this.#application, ended(timeMs, entry.failure));
        break;
      case 'jobStarted':
        this.#jobs.set(entry.job.id, { ...entry.job, ...begun(timeMs) });
        break;
      case 'jobEnded':
        Object.assign(this.#jobs.get(entry.job.id) ?? {}, ended(timeMs, entry.failure));
        break;
      case 'stageStarted':
        this.#stage(entry).status = 'unfinished';
        break;
      case 'stageFinished':
        this.#stage(entry).status = 'succeeded';
        break;
      case 'taskFinished':
        this.#noteTask(this.#stage(entry), entry.executor.id, entry.durationMs);
        break;
      case 'taskFailed':
        this.#stage(entry).failedTasks++;
        break;
      case 'executorAdded':
        this.#executors.set(entry.executor.id, {
          id: entry.executor.id,
          host: entry.executor.host,
          tasks: 0,
        });
        break;
      case 'executorLost':
      case 'executorReleased':
        Object.assign(this.#executors.get(entry.executor.id) ?? {}, {
          end: entry.kind === 'executorLost' ? `lost: ${entry.reason}` : 'released',
        });
    }
  }

  #noteTask(stage: StageHistory, executorId: string, durationMs: number): void {
    stage.tasks++;
    stage.taskMs += durationMs;
    stage.slowestTaskMs = Math.max(stage.slowestTaskMs, durationMs);
    const executor = this.#executors.get(executorId);
    if (executor) executor.tasks++;
  }

  #stage({ stage, timeMs }: { stage: StageInfo; timeMs: number }): StageHistory {
    const known = this.#stages.get(stage.id) ?? {
      ...stage,
      ...begun(timeMs),
      tasks: 0,
      failedTasks: 0,
      taskMs: 0,
      slowestTaskMs: 0,
    };
    known.endMs = timeMs;
    this.#stages.set(stage.id, known);
    return known;
  }
}

function begun(timeMs: number): Span {
  return { status: 'unfinished', startMs: timeMs, endMs: timeMs };
}

function ended(endMs: number, failure: string | undefined): Partial<Span> {
  return { status: failure === undefined ? 'succeeded' : 'failed', endMs, failure };
}
