// A story that both Hadoop's scheduler and ours can be told, and what comes of it.
import type { Resource } from '../../../shared/protocol/yarn/records.ts';

export type Step = Readonly<
  /** The master counts against the limit on masters, but takes no container. */
  | {
      kind: 'submit';
      application: string;
      queue: string;
      user: string;
      master: Resource;
      priority?: number;
      /** Its first container is its master's. */
      managed?: boolean;
      label?: string;
    }
  /** Replaces what the application still wants. Does nothing if it was refused. */
  | { kind: 'ask'; application: string; size: Resource; count: number; label?: string }
  | { kind: 'finish'; application: string }
  /** Preempts and allocates until nothing changes. Only for the FairScheduler, with no timeouts or waits. */
  | { kind: 'preempt' }
  /** Allocates until nothing changes, then takes a snapshot, with the queues as they stand in that partition. */
  | { kind: 'settle'; label?: string }
>;

export type Scenario = Readonly<{
  /** Hadoop's keys, in full. */
  settings: Readonly<Record<string, string>>;
  nodes: readonly (Resource & { readonly label?: string })[];
  steps: readonly Step[];
}>;

export type Snapshot = Readonly<{
  /** What each holds, without reservations. One that was refused or has finished is left out. */
  applications: Record<string, Resource>;
  places: Record<string, Readonly<{ queue: string; headroom: Resource }>>;
  /** By path. In the FairScheduler, the guarantee is the instantaneous fair share. */
  queues: Record<string, Readonly<{ guarantee: Resource; maximum: Resource; steadyShare?: Resource }>>;
}>;

/** `refusal` says why the settings are invalid. */
export type Result = Readonly<{ refusal?: string; snapshots: Snapshot[] }>;
