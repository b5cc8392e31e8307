import type { Ask } from './ask.ts';
import type { LocalityDelays } from './placement.ts';
import type { Claimant, Queue, QueueLayout } from './queue.ts';

/** A limit that keeps an application waiting. */
export type Limit = Readonly<{
  kind: 'queue-maximum' | 'user-limit' | 'queue-masters' | 'user-masters';
  queue: Queue;
  limitMb: number;
}>;

/** Shares are fractions of the whole cluster. */
export type QueueStanding = Readonly<{ guaranteedShare: number; maximumShare: number; stopped: boolean }>;

/** Who goes first, and how much each may have. A policy reads the scheduler's books and changes nothing. */
export interface Policy {
  readonly layout: QueueLayout;
  standing(queue: Queue): QueueStanding;
  /** Why this user can't add an application to this leaf, if that is so. */
  refusal(queue: Queue, user: string): string | undefined;
  /** Negative when `a` is served first. */
  compareQueues(a: Queue, b: Queue): number;
  compareClaimants(a: Claimant, b: Claimant): number;
  limitOnActivating(claimant: Claimant): Limit | undefined;
  /** The limit that a container of this size would break, in this queue itself. */
  limitOnQueue(queue: Queue, sizeMb: number): Limit | undefined;
  limitOnUser(claimant: Claimant): Limit | undefined;
  /** How much more the claimant could be given. */
  headroomMb(claimant: Claimant): number;
  localityDelays(ask: Ask): LocalityDelays;
}
