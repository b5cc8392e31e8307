import type { FileWriter } from '../../../shared/hdfs/index.ts';
import type { Host, Timer } from '../../../shared/host/host.ts';
import type { Cluster } from '../application/application.ts';
import type { EngineEvent } from '../events.ts';

export const LOG_VERSION = 1;
export const LOG_SUFFIX = '.jsonl';

/** Finished tasks come by the thousand, and wait for company. Any other event is flushed at once. */
const TASK_FLUSH_MS = 1000;
const MAX_UNWRITTEN_LINES = 100_000;

export type LogHeader = Readonly<{ applicationId: string; name: string; user: string }>;

type Entry =
  | (LogHeader & Readonly<{ kind: 'logStarted'; version: number }>)
  | EngineEvent
  | Readonly<{ kind: 'applicationEnded'; failure: string | undefined }>;

/** A line of the log, as JSON. */
export type LogEntry = Entry & Readonly<{ timeMs: number }>;

/** Writes a driver's events to HDFS. Once it is open, no trouble with it fails the job. */
export class EventLog {
  #lines: string[] = [];
  #writing: Promise<void> = Promise.resolve();
  #timer: Timer | undefined;
  #isOpen = true;

  static async create(
    { host, hdfs }: Cluster,
    folder: string,
    runId: string,
    header: LogHeader,
  ): Promise<EventLog> {
    // Errors may quote the job's data.
    const file = await hdfs.create(`${folder}/${runId}${LOG_SUFFIX}`, { mode: 0o640 });
    const log = new EventLog(host, file);
    log.add({ kind: 'logStarted', version: LOG_VERSION, ...header });
    return log;
  }

  private constructor(
    private readonly host: Host,
    private readonly file: FileWriter,
  ) {}

  add(entry: Entry): void {
    if (!this.#isOpen) return;
    const { clock } = this.host;
    this.#lines.push(`${JSON.stringify({ ...entry, timeMs: clock.wallMs() } satisfies LogEntry)}\n`);
    if (this.#lines.length > MAX_UNWRITTEN_LINES) this.#giveUp(new Error('HDFS does not keep up with it'));
    else if (entry.kind !== 'taskFinished') this.#flush();
    else this.#timer ??= clock.after(TASK_FLUSH_MS, () => this.#flush());
  }

  async close(failure: string | undefined): Promise<void> {
    this.add({ kind: 'applicationEnded', failure });
    this.#inTurn(() => this.file.close());
    await this.#writing;
  }

  #flush(): void {
    this.#timer?.cancel();
    this.#timer = undefined;
    this.#inTurn(async () => {
      if (this.#lines.length === 0) return;
      await this.file.write(this.#lines.splice(0).join(''));
      await this.file.hflush();
    });
  }

  #inTurn(step: () => Promise<void>): void {
    this.#writing = this.#writing
      .then(() => (this.#isOpen ? step() : undefined))
      .catch((err) => this.#giveUp(err));
  }

  #giveUp(err: unknown): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    this.#lines = [];
    this.file.abort();
    this.host.log.warn({ err }, 'The event log ends here');
  }
}
