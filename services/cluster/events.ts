import { inspect } from 'node:util';
import type { Logger, LogMethod } from '../../shared/host/host.ts';
import type { AuditEvent } from '../namenode/index.ts';
import type { Fault } from './faults/fault.ts';
import type { NodeStatus } from './node.ts';

export type Events = {
  /** A daemon has come up, gone down, or been paused or resumed. */
  node: NodeStatus;
  /** A fault has struck, or begun to wait for its trigger. */
  fault: Fault;
  /** A trigger has set its fault off, which has struck unless there is a `failure`. */
  triggered: Readonly<{ fault: Fault; failure?: string }>;
  cleared: Readonly<{ faults: readonly Fault[] }>;
  audit: AuditEvent;
  log: Readonly<{ node: string; level: keyof Logger; message: string; fields: object }>;
  reset: Record<string, never>;
};

export type EventType = keyof Events;
export const EVENT_TYPES = [
  'node',
  'fault',
  'triggered',
  'cleared',
  'audit',
  'log',
  'reset',
] as const satisfies EventType[];

type Watcher = Readonly<{
  types: readonly EventType[];
  hear(type: EventType, event: Events[EventType]): void;
}>;

/** Only a daemon can tell of these. */
const DAEMONS_TYPES = ['audit', 'log'] as const satisfies EventType[];

/** What happens in a cluster, for those who watch at the time. Nothing is kept. */
export class ClusterEvents {
  readonly #watchers = new Set<Watcher>();
  readonly #suppliers = new Set<(wanted: EventType[]) => void>();

  get watcherCount(): number {
    return this.#watchers.size;
  }

  /** Returns the function that ends it. `hear` runs inside a daemon's work, and so must be quick and not throw. */
  watch(watcher: Watcher): () => void {
    this.#watchers.add(watcher);
    this.#tellSuppliers();
    return () => {
      this.#watchers.delete(watcher);
      this.#tellSuppliers();
    };
  }

  /** Keeps a daemon in another process told which of its events are wanted. Returns the function that ends it. */
  addSupplier(supply: (wanted: EventType[]) => void): () => void {
    this.#suppliers.add(supply);
    supply(this.#wanted());
    return () => void this.#suppliers.delete(supply);
  }

  /** `describe` is called only if somebody listens. */
  publish<Type extends EventType>(type: Type, describe: () => Events[Type]): void {
    let event: Events[Type] | undefined;
    for (const { types, hear } of this.#watchers) {
      if (!types.includes(type)) continue;
      event ??= describe();
      hear(type, event);
    }
  }

  /** A daemon's log, whose lines are events too, from `info` up. */
  tap(node: string, log: Logger): Logger {
    const tapped =
      (level: keyof Logger): LogMethod =>
      (fields, message) => {
        log[level](fields, message);
        this.publish('log', () => ({ node, level, message, fields: flattened(fields) }));
      };
    return {
      debug: (fields, message) => log.debug(fields, message),
      info: tapped('info'),
      warn: tapped('warn'),
      error: tapped('error'),
    };
  }

  #wanted(): EventType[] {
    return DAEMONS_TYPES.filter((type) => this.#watchers.values().some(({ types }) => types.includes(type)));
  }

  #tellSuppliers(): void {
    for (const supply of this.#suppliers) supply(this.#wanted());
  }
}

/** A daemon may log anything, and JSON can hold neither errors, nor cycles, nor big integers. */
function flattened(fields: object): object {
  const flat = (value: unknown): unknown => {
    if (value instanceof Error || typeof value === 'bigint') return String(value);
    return typeof value === 'object' && value !== null ? inspect(value, { breakLength: Infinity }) : value;
  };
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, flat(value)]));
}
