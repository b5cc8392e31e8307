import { posix } from 'node:path';
import { setting } from '../../../shared/config/configuration.ts';
import type { DaemonSetup } from '../../../shared/config/daemon.ts';
import { positiveInteger, sizeBytes } from '../../../shared/config/values.ts';
import { isWithin, resolvePath } from '../../../shared/hdfs/path.ts';
import type { Host } from '../../../shared/host/host.ts';
import { AuditFile } from './audit-file.ts';
import { type AuditEvent, type AuditRecord, eventOf, lineOf } from './event.ts';

const table = {
  capacity: setting('minidoop.audit.memory.events', positiveInteger, '20000'),
  /** 0 for no file. */
  maxFileBytes: setting('minidoop.audit.file.max-size', sizeBytes, '16m'),
};

const WRITE_DELAY_MS = 50;
const MAX_LINES_PER_WRITE = 2000;

export type AuditQuery = Readonly<{
  user?: string;
  /** Hadoop's name for it: `create`, `open`, `listStatus`, ... */
  command?: string;
  /** Matches a source or a destination at this path or beneath it. */
  path?: string;
  /** Milliseconds since 1970, inclusive. */
  since?: number;
}>;

export type AuditSetup = DaemonSetup &
  Readonly<{
    /** Told of each operation. Only a watcher that calls `describe` pays for the event. */
    onAudit?(describe: () => AuditEvent): void;
  }>;

/** The latest operations in a ring, from which a file is written in batches. No call waits for the disk. */
export class AuditLog {
  /** Since this start, by command. */
  readonly counts = new Map<string, number>();
  readonly #ring: AuditRecord[] = [];
  readonly #capacity: number;
  readonly #file: AuditFile | undefined;
  readonly #onAudit: AuditSetup['onAudit'];
  #recordedCount = 0;
  #writtenCount = 0;
  #isWriteDue = false;

  constructor(
    private readonly host: Host,
    { config, dataDir, onAudit }: AuditSetup,
  ) {
    const { capacity, maxFileBytes } = config.read(table);
    this.#capacity = capacity;
    this.#onAudit = onAudit;
    if (maxFileBytes > 0)
      this.#file = new AuditFile(host.disk, posix.join(dataDir, 'audit.log'), maxFileBytes);
  }

  record(record: AuditRecord): void {
    this.#ring[this.#recordedCount++ % this.#capacity] = record;
    this.counts.set(record.cmd, (this.counts.get(record.cmd) ?? 0) + 1);
    this.#onAudit?.(() => eventOf(record));
    const file = this.#file;
    if (!file || this.#isWriteDue) return;
    this.#isWriteDue = true;
    this.host.clock.after(WRITE_DELAY_MS, () => void this.#writeBacklog(file));
  }

  /** Oldest first. */
  query({ user, command, path, since = 0 }: AuditQuery = {}): AuditEvent[] {
    const top = path === undefined ? undefined : resolvePath('/', path);
    const matches = ({ caller, cmd, src, dst, timeMs }: AuditRecord): boolean =>
      timeMs >= since &&
      (user === undefined || caller.user === user) &&
      (command === undefined || commandName(cmd) === command) &&
      (top === undefined || [src, dst].some((named) => named !== undefined && isWithin(top, named)));
    return this.#records(this.#oldestKept(), this.#recordedCount).filter(matches).map(eventOf);
  }

  async #writeBacklog(file: AuditFile): Promise<void> {
    do {
      const from = Math.max(this.#writtenCount, this.#oldestKept());
      const lost = from - this.#writtenCount;
      if (lost > 0) this.host.log.warn({ lost }, 'the audit file fell behind, and lacks some operations');
      this.#writtenCount = Math.min(this.#recordedCount, from + MAX_LINES_PER_WRITE);
      const lines = this.#records(from, this.#writtenCount).map(lineOf);
      await file
        .append(lines.join(''))
        .catch((err) => this.host.log.error({ err }, 'could not write the audit file'));
    } while (this.#writtenCount < this.#recordedCount);
    this.#isWriteDue = false;
  }

  #oldestKept(): number {
    return this.#recordedCount - this.#ring.length;
  }

  #records(from: number, to: number): AuditRecord[] {
    const start = from % this.#capacity;
    const beforeWrap = this.#ring.slice(start, start + to - from);
    return beforeWrap.concat(this.#ring.slice(0, to - from - beforeWrap.length));
  }
}

/** Without the options that Hadoop writes after `rename`. */
export function commandName(cmd: string): string {
  return cmd.replace(/ .*/, '');
}
