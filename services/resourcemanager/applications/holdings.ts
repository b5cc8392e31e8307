import { ExitStatus } from '../../../shared/protocol/yarn/records.ts';
import { invariant } from '../../../shared/util/errors.ts';
import type { LiveContainer } from '../containers.ts';
import type { Context } from '../context.ts';
import type { ContainerEnd, ContainerRecord } from '../state.ts';

const DISMISSED = 'Container of a completed application';

/** An application's containers, which may outlive an attempt. */
export class Holdings {
  readonly live = new Set<LiveContainer>();
  /** Handed out before a restart, on nodes that have yet to return. */
  readonly absent = new Map<string, ContainerRecord>();
  /** Until the ApplicationMaster shows that it has heard. */
  readonly ended = new Map<string, ContainerRecord>();

  constructor(private readonly context: Context) {}

  restore(record: ContainerRecord): void {
    (record.end === undefined ? this.absent : this.ended).set(record.key, record);
  }

  /** The tasks that may be running. */
  handedOut(): ContainerRecord[] {
    const { rows } = this.context.state.containers;
    const live = [...this.live].flatMap(({ key }) => rows.get(key) ?? []);
    return [...live, ...this.absent.values()].filter(({ isMaster }) => !isMaster);
  }

  noteEnded(key: string, { exitStatus, diagnostics }: ContainerEnd): ContainerRecord {
    const { host, journal, state } = this.context;
    const record = state.containers.rows.get(key);
    invariant(record !== undefined, `${key} ends, but was never handed out`);
    journal.commit({
      kind: 'containerEnded',
      key,
      end: { exitStatus, diagnostics },
      wallMs: host.clock.wallMs(),
    });
    this.absent.delete(key);
    if (record.isMaster) this.forget([key]);
    else this.ended.set(key, record);
    return record;
  }

  forget(keys: string[]): void {
    if (keys.length === 0) return;
    for (const key of keys) this.ended.delete(key);
    this.context.journal.commit({ kind: 'containersForgotten', keys });
  }

  /** At the end of an attempt. With `keepsTasks` the running tasks are left for the next. */
  dismiss(keepsTasks: boolean): void {
    for (const container of this.live) {
      const isKept = keepsTasks && !container.isMaster && container.state === 'running';
      if (!isKept) this.context.containers.revoke(container, DISMISSED);
    }
    for (const { key, isMaster } of this.absent.values()) {
      if (isMaster || !keepsTasks)
        this.noteEnded(key, { exitStatus: ExitStatus.aborted, diagnostics: DISMISSED });
    }
    if (!keepsTasks) this.forget([...this.ended.keys()]);
  }
}
