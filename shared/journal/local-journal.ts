// A journal in one key-value store:
//
//   header              the format versions and the epoch
//   edits               how many edits there had been at the last checkpoint
//   row/<table>/<key>   the state as of the last checkpoint
//   log/<number>        the edits of one group commit since then
import { Packr } from 'msgpackr';
import type { Host, KeyRange, KeyValueStore, StoreChange } from '../host/host.ts';
import { IOException } from '../protocol/exceptions.ts';
import { asError } from '../util/errors.ts';
import { mayReject } from '../util/promises.ts';
import type { Journal, StateMachine } from './journal.ts';

const LAYOUT_VERSION = 1;
const HEADER_KEY = 'header';
const EDITS_KEY = 'edits';
/** Large rows that keep changing would be written over and over, so such a checkpoint waits for a log that is worth it. */
const LARGE_CHECKPOINT_BYTES = 2 ** 20;
const LOG_BYTES_PER_CHECKPOINT_BYTE = 4;

type Header = Readonly<{ layoutVersion: number; formatVersion: number; epoch: number }>;

export type LocalJournalOptions = Readonly<{
  path: string;
  /** This many edits, or changed rows, bring a checkpoint. It bounds both replay and the checkpoint's pause. */
  checkpointEvery?: number;
}>;

/** Brings a fresh `state` up to date with what is stored, and takes the journal over. */
export async function openLocalJournal<Edit>(
  host: Host,
  state: StateMachine<Edit>,
  { path, checkpointEvery = 4000 }: LocalJournalOptions,
): Promise<Journal<Edit>> {
  const store = await host.openStore(path);
  try {
    const epoch = await claim(store, path, state.formatVersion);
    const journal = new LocalJournal(host, store, state, epoch, checkpointEvery);
    await journal.load();
    return journal;
  } catch (error) {
    await store.close();
    throw error;
  }
}

async function claim(store: KeyValueStore, path: string, formatVersion: number): Promise<number> {
  const stored = await store.get(HEADER_KEY);
  const previous = stored && (JSON.parse(stored.toString()) as Header);
  if (previous && (previous.layoutVersion > LAYOUT_VERSION || previous.formatVersion > formatVersion)) {
    throw new Error(
      `${path} was written by a newer minidoop: it has format ${previous.layoutVersion}.${previous.formatVersion}, ` +
        `and this one reads up to ${LAYOUT_VERSION}.${formatVersion}`,
    );
  }
  const header: Header = { layoutVersion: LAYOUT_VERSION, formatVersion, epoch: (previous?.epoch ?? 0) + 1 };
  await store.write([{ key: HEADER_KEY, value: Buffer.from(JSON.stringify(header)) }]);
  return header.epoch;
}

/** Edits that reach the disk in one write. */
type Group = Readonly<{ edits: Buffer[]; durable: PromiseWithResolvers<void> }>;

class LocalJournal<Edit> implements Journal<Edit> {
  readonly #codec = new Packr({ useRecords: false, copyBuffers: true });
  readonly #failed = Promise.withResolvers<Error>();
  readonly failed = this.#failed.promise;
  #failure: Error | undefined;
  #gathering: Group | undefined;
  #writing: Group | undefined;
  #groupsInLog = 0;
  #editsBeforeCheckpoint = 0;
  #editsSinceCheckpoint = 0;
  #bytesInLog = 0;
  #bytesInLastCheckpoint = 0;
  #isCheckpointAskedFor = false;

  constructor(
    private readonly host: Host,
    private readonly store: KeyValueStore,
    private readonly state: StateMachine<Edit>,
    readonly epoch: number,
    private readonly checkpointEvery: number,
  ) {}

  async load(): Promise<void> {
    this.#editsBeforeCheckpoint = Number((await this.store.get(EDITS_KEY))?.toString() ?? 0);
    for (const [name, table] of Object.entries(this.state.tables)) {
      for await (const entries of this.store.scan(under(`row/${name}`))) {
        for (const [, row] of entries) table.restore(this.#codec.unpack(row));
      }
      table.restored?.();
    }
    for await (const entries of this.store.scan(under('log'))) {
      for (const [, group] of entries) {
        for (const edit of this.#codec.unpackMultiple(group) as Edit[]) this.#apply(edit);
        this.#groupsInLog++;
      }
    }
  }

  commit(edit: Edit): void {
    if (this.#failure) throw this.#failure;
    try {
      const encoded = this.#codec.pack(edit);
      this.#apply(edit);
      this.#gathering ??= this.#startGroup();
      this.#gathering.edits.push(encoded);
    } catch (bug) {
      // The state may be half changed, and a checkpoint would make that permanent.
      throw this.#fail(bug);
    }
  }

  checkpoint(): number {
    if (this.#failure) throw this.#failure;
    this.#isCheckpointAskedFor = true;
    this.#gathering ??= this.#startGroup();
    return this.#editsBeforeCheckpoint + this.#editsSinceCheckpoint;
  }

  whenDurable(): Promise<void> | undefined {
    if (this.#failure) return Promise.reject(this.#failure);
    return (this.#gathering ?? this.#writing)?.durable.promise;
  }

  #apply(edit: Edit): void {
    this.state.apply(edit);
    this.#editsSinceCheckpoint++;
  }

  #startGroup(): Group {
    const durable = Promise.withResolvers<void>();
    // Nobody need be waiting when a write fails: `failed` tells of it.
    mayReject(durable.promise);
    if (!this.#writing) this.#flushSoon();
    return { edits: [], durable };
  }

  #flushSoon(): void {
    this.host.clock.defer(() => this.#flush().catch((error) => this.#fail(error)));
  }

  async #flush(): Promise<void> {
    const group = this.#gathering;
    if (!group) return;
    this.#gathering = undefined;
    this.#writing = group;
    // The state holds exactly the edits up to this group's, so a checkpoint can be written in its place.
    await this.store.write(this.#checkpointIsDue() ? this.#checkpoint() : [this.#logEntry(group)]);
    this.#writing = undefined;
    group.durable.resolve();
    if (this.#gathering) this.#flushSoon();
  }

  #logEntry({ edits }: Group): StoreChange {
    const value = Buffer.concat(edits);
    this.#bytesInLog += value.length;
    return { key: logKey(this.#groupsInLog++), value };
  }

  #checkpointIsDue(): boolean {
    if (this.#isCheckpointAskedFor) return true;
    const changedRows = Object.values(this.state.tables).reduce((sum, { changed }) => sum + changed.size, 0);
    if (changedRows >= this.checkpointEvery) return true;
    const costBytes = this.#bytesInLastCheckpoint;
    const isWorthItsCost =
      costBytes < LARGE_CHECKPOINT_BYTES || this.#bytesInLog >= LOG_BYTES_PER_CHECKPOINT_BYTE * costBytes;
    return isWorthItsCost && this.#editsSinceCheckpoint >= this.checkpointEvery;
  }

  #checkpoint(): StoreChange[] {
    const changes: StoreChange[] = Array.from({ length: this.#groupsInLog }, (_, n) => ({ key: logKey(n) }));
    for (const [name, table] of Object.entries(this.state.tables)) {
      for (const key of table.changed) {
        const row = table.save(key);
        changes.push({
          key: `row/${name}/${key}`,
          value: row === undefined ? undefined : this.#codec.pack(row),
        });
      }
      table.changed.clear();
    }
    this.#groupsInLog = 0;
    this.#bytesInLog = 0;
    this.#bytesInLastCheckpoint = changes.reduce((sum, { value }) => sum + (value?.length ?? 0), 0);
    this.#editsBeforeCheckpoint += this.#editsSinceCheckpoint;
    this.#editsSinceCheckpoint = 0;
    this.#isCheckpointAskedFor = false;
    changes.push({ key: EDITS_KEY, value: Buffer.from(String(this.#editsBeforeCheckpoint)) });
    return changes;
  }

  #fail(cause: unknown): Error {
    this.host.log.error({ err: cause }, 'The journal failed');
    this.#failure ??= IOException(`The journal failed: ${asError(cause).message}`);
    this.#writing?.durable.reject(this.#failure);
    this.#gathering?.durable.reject(this.#failure);
    this.#gathering = undefined;
    this.#failed.resolve(this.#failure);
    return this.#failure;
  }
}

function logKey(groupNumber: number): string {
  return `log/${String(groupNumber).padStart(10, '0')}`;
}

/** '0' is the character after '/'. */
function under(prefix: string): KeyRange {
  return { gte: `${prefix}/`, lt: `${prefix}0` };
}
