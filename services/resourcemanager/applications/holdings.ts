import { type ContainerId, type ContainerStatus, ExitStatus } from '../../../shared/protocol/yarn/records.ts';
import { parseContainerId } from '../../../shared/yarn/ids.ts';
import type { LiveContainer } from '../containers.ts';
import type { Context } from '../context.ts';
import type { ContainerEnd, LedgerEntry } from '../ledgers.ts';

const DISMISSED = 'Container of a completed application';

export type NamedContainer = Readonly<{ key: string; id: ContainerId }>;
export type AbsentContainer = NamedContainer & Readonly<{ nodeName: string }>;

/** An application's containers, which may outlive an attempt. Each method makes one edit for all that it is given. */
export class Holdings {
  readonly live = new Map<string, LiveContainer>();
  /** Handed out before a restart, on nodes that have yet to return. */
  readonly absent = new Map<string, AbsentContainer>();
  /** Until the ApplicationMaster shows that it has heard. */
  readonly ended = new Map<string, ContainerStatus>();

  constructor(
    private readonly context: Context,
    private readonly applicationKey: string,
  ) {
    const ledger = context.state.ledgers.rows.get(applicationKey);
    for (const [key, nodeName] of ledger?.out.values() ?? [])
      this.absent.set(key, { key, id: parseContainerId(key), nodeName });
    for (const [key, end] of ledger?.ended ?? []) this.ended.set(key, statusOf(parseContainerId(key), end));
  }

  /** The tasks that may be running on the nodes that are here. */
  handedOut(): LiveContainer[] {
    return [...this.live.values()].filter(({ isMaster, state }) => !isMaster && state !== 'allocated');
  }

  noteHandedOut(containers: readonly LiveContainer[]): void {
    if (containers.length === 0) return;
    const entries = containers.map(entryOf);
    this.context.journal.commit({ kind: 'containersHandedOut', key: this.applicationKey, entries });
  }

  noteEnded(containers: readonly NamedContainer[], { exitStatus, diagnostics }: ContainerEnd): void {
    if (containers.length === 0) return;
    const { host, journal } = this.context;
    const end = { exitStatus, diagnostics };
    journal.commit({
      kind: 'containersEnded',
      key: this.applicationKey,
      containerKeys: containers.map(({ key }) => key),
      end,
      wallMs: host.clock.wallMs(),
    });
    for (const { key, id } of containers) {
      this.absent.delete(key);
      this.ended.set(key, statusOf(id, end));
    }
  }

  forget(containerKeys: string[]): void {
    if (containerKeys.length === 0) return;
    for (const key of containerKeys) this.ended.delete(key);
    this.context.journal.commit({ kind: 'containersForgotten', key: this.applicationKey, containerKeys });
  }

  /** At the end of an attempt, the running tasks are left for the next. */
  dismissAllButTasks(masterKey: string | undefined): void {
    this.#dismiss(
      [...this.live.values()].filter(({ isMaster, state }) => isMaster || state !== 'running'),
      [...this.absent.values()].filter(({ key }) => key === masterKey),
    );
    if (masterKey !== undefined && this.ended.has(masterKey)) this.forget([masterKey]);
  }

  dismissAll(): void {
    this.#dismiss([...this.live.values()], [...this.absent.values()]);
    this.forget([...this.ended.keys()]);
  }

  #dismiss(live: readonly LiveContainer[], absent: readonly AbsentContainer[]): void {
    const handedOut = this.context.containers.takeBack(live, DISMISSED);
    this.noteEnded([...handedOut, ...absent], { exitStatus: ExitStatus.aborted, diagnostics: DISMISSED });
  }
}

function entryOf({ key, node, grant: { size }, createdWallMs }: LiveContainer): LedgerEntry {
  return [key, node.name, size.memoryMb, size.vcores, createdWallMs];
}

function statusOf(containerId: ContainerId, { exitStatus, diagnostics }: ContainerEnd): ContainerStatus {
  return { containerId, state: 'C_COMPLETE', exitStatus, diagnostics };
}
