// What a seed's clients do. They share a few paths, so that they keep getting in each other's way.
import { posix } from 'node:path';
import type { ClientEvent, EventOf, Race } from '../race/race.ts';
import { Tree } from '../race/tree.ts';
import type { Dice } from './dice.ts';
import { type Layout, QUEUES } from './layout.ts';

const ROOTS = ['/free', '/capped'];
const FOLDERS = ROOTS.flatMap((root) => [root, `${root}/d`, `${root}/d/e`]);
const FILE_NAMES = ['x', 'y', 'z'];
const CLIENTS = ['ann', 'bob', 'cat', 'dan'];

/** Written once and then only read, so that corrupting one replica never takes the last good one. */
export const ARCHIVE = ['/archive/1', '/archive/2'];
export const ARCHIVED_AT_MS = 500;

export type Workload = Pick<Race, 'retryFor' | 'quotas' | 'events'> & Readonly<{ durationMs: number }>;

type Deed = ClientEvent extends infer Event
  ? Event extends unknown
    ? Omit<Event, 'at' | 'client'>
    : never
  : never;

export function pickWorkload(dice: Dice, layout: Layout, leastReplication: number): Workload {
  const durationMs = 1000 * dice.between(30, 90);
  const clients = CLIENTS.slice(0, dice.between(2, CLIENTS.length));
  const author = new Author(dice, layout, leastReplication);
  const events = [
    ...archiving(dice, layout),
    ...author.write(clients, durationMs),
    ...jobs(dice, durationMs),
    ...(dice.chance(0.6) ? logging(dice, durationMs) : []),
  ];
  const patient = clients.filter(() => dice.chance(0.7));
  const quota = { names: dice.between(3, 9), space: layout.blockBytes * dice.between(6, 30) };
  return {
    durationMs,
    events,
    retryFor: Object.fromEntries(patient.map((client) => [client, dice.pick([2000, 30_000])])),
    quotas: { '/free': {}, '/capped': quota },
  };
}

function archiving(dice: Dice, { blockBytes }: Layout): ClientEvent[] {
  const deeds = ARCHIVE.flatMap((path): Deed[] => [
    { do: 'create', path, replication: dice.between(2, 3) },
    { do: 'write', size: dice.between(1, Math.min(1.5 * blockBytes, 20_000)) },
    { do: 'close' },
  ]);
  const all: Deed[] = [{ do: 'mkdirs', path: '/archive' }, ...deeds];
  return all.map((deed) => ({ at: 0, client: 'archivist', ...deed }));
}

/** A write-ahead log: one block stays open through all the faults, and only a recovery closes it. */
function* logging(dice: Dice, durationMs: number): Iterable<ClientEvent> {
  const client = 'logger';
  yield { at: 0, client, do: 'create', path: '/log', replication: 3 };
  for (let at = 0; at < durationMs; at += dice.between(2000, 9000)) {
    yield { at, client, do: 'write', size: dice.between(1, 200) };
    yield { at, client, do: at === 0 || dice.chance(0.15) ? 'hsync' : 'hflush' };
  }
}

/** They start close together, to compete for the queues. */
function jobs(dice: Dice, durationMs: number): EventOf<'job'>[] {
  const startMs = dice.between(0, durationMs);
  const queues = dice.some(QUEUES, dice.between(1, QUEUES.length));
  return Array.from({ length: dice.pick([0, 0, 0, 0, 1, 2, 3]) }, () => ({
    at: startMs + dice.between(0, 100),
    do: 'job',
    queue: dice.pick(queues),
    executors: dice.between(1, 5),
    records: dice.between(1, 300),
    partitions: dice.between(1, 8),
    viaFiles: dice.chance(0.5) || undefined,
    conf: {},
  }));
}

/** Writes the clients' scripts. It guesses at the tree as if all went well, so that most operations find a target. */
class Author {
  #guess = new Tree(new Map(ROOTS.map((root) => [root, 'folder'])), new Map());
  readonly #writing = new Set<string>();

  constructor(
    private readonly dice: Dice,
    private readonly layout: Layout,
    private readonly leastReplication: number,
  ) {}

  *write(clients: readonly string[], durationMs: number): Iterable<ClientEvent> {
    const { dice } = this;
    // Bursts, in which operations overlap, with lulls for timers to run out.
    for (let at = 0; at < durationMs; at += dice.chance(0.8) ? dice.between(0, 6) : dice.between(1, 4000)) {
      const client = dice.pick(clients);
      const deed = this.#writing.has(client) && dice.chance(0.75) ? this.#goOn(client) : this.#begin(client);
      yield { at, client, ...deed };
    }
  }

  #goOn(client: string): Deed {
    const { dice, layout } = this;
    if (dice.chance(0.45)) {
      const isRound = dice.chance(0.15);
      const size = isRound ? dice.pick([512, layout.blockBytes]) : dice.spread(10, 1.5 * layout.blockBytes);
      return { do: 'write', size };
    }
    const verb = dice.pick([
      'hflush',
      'hflush',
      'hflush',
      'hsync',
      'hsync',
      'close',
      'close',
      'close',
      'abandon',
    ] as const);
    if (verb === 'close' || verb === 'abandon') this.#writing.delete(client);
    return { do: verb };
  }

  #begin(client: string): Deed {
    const { dice } = this;
    const roll = dice.between(1, 100);
    if (roll <= 45 && !this.#writing.has(client)) {
      this.#writing.add(client);
      return roll <= 25 ? this.#create() : { do: 'append', path: this.#file(), newBlock: this.#flag(0.15) };
    }
    if (roll <= 60) return { do: 'read', path: dice.chance(0.15) ? dice.pick(ARCHIVE) : this.#file() };
    if (roll <= 68)
      return dice.chance(0.5) ? { do: 'stat', path: this.#file() } : { do: 'list', path: this.#folder() };
    if (roll <= 75) return { do: 'recoverLease', path: this.#file() };
    if (roll <= 79) return { do: 'setReplication', path: this.#file(), replication: this.#replication() };
    if (roll <= 86) return this.#mkdirs();
    return roll <= 96 ? this.#rename() : this.#delete();
  }

  #create(): Deed {
    const path = this.#place();
    const overwrite = this.#flag(0.4);
    this.#guess = this.#guess.create(path, 1, overwrite === true).tree;
    return { do: 'create', path, replication: this.#replication(), overwrite };
  }

  #mkdirs(): Deed {
    const path = this.dice.pick(FOLDERS);
    this.#guess = this.#guess.mkdirs(path).tree;
    return { do: 'mkdirs', path };
  }

  #rename(): Deed {
    const inner = FOLDERS.filter((folder) => !ROOTS.includes(folder));
    const [path = '', to = ''] = this.dice.chance(0.25)
      ? this.dice.some(inner, 2)
      : [this.#file(), this.#place()];
    const overwrite = this.#flag(0.4);
    this.#guess = this.#guess.rename(path, to, overwrite === true).tree;
    return { do: 'rename', path, to, overwrite };
  }

  #delete(): Deed {
    const path = this.dice.chance(0.25) ? `${this.dice.pick(ROOTS)}/d` : this.#file();
    this.#guess = this.#guess.delete(path).tree;
    return { do: 'delete', path };
  }

  #folder(): string {
    return this.dice.pick(FOLDERS.filter((folder) => this.#guess.at(folder) === 'folder'));
  }

  #place(): string {
    return posix.join(this.#folder(), this.dice.pick(FILE_NAMES));
  }

  #file(): string {
    const places = FOLDERS.flatMap((folder) => FILE_NAMES.map((name) => `${folder}/${name}`));
    const files = places.filter((path) => this.#guess.at(path) !== undefined);
    return files.length > 0 ? this.dice.pick(files) : this.#place();
  }

  #replication(): number {
    return Math.max(this.leastReplication, this.dice.pick([1, 2, 2, 3, 3, 3, 4]));
  }

  /** Left out when it is off, which keeps a scenario file short. */
  #flag(probability: number): true | undefined {
    return this.dice.chance(probability) || undefined;
  }
}
