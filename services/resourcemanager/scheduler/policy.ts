import type { Person } from '../../../shared/config/access-list.ts';
import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { PreemptionRules } from '../preemption/rules.ts';
import type { Account } from './account.ts';
import type { Ask } from './ask.ts';
import type { Calculator } from './calculator.ts';
import type { Claim, Claimant } from './claimant.ts';
import type { LocalityDelays } from './placement.ts';
import type { Queue } from './queue.ts';
import type { QueueLayout, QueueTree } from './queue-tree.ts';

/** A limit that keeps an application waiting. */
export type Limit = Readonly<{
  kind: 'queue-maximum' | 'user-limit' | 'queue-masters' | 'user-masters' | 'queue-running' | 'user-running';
  queue: Queue;
  /** Resources, or a number of applications. */
  limit: Resource | number;
  used: Resource | number;
  /** The setting that would raise it. */
  key: string;
}>;

/** Shares are fractions of the partition, and hold even while it has no nodes. */
export type QueueStanding = Readonly<{
  guarantee: Resource;
  maximum: Resource;
  /** The FairScheduler's share with all queues busy. Its `guarantee` is the share among those that are. */
  steadyShare?: Resource;
  guaranteedShare: number;
  maximumShare: number;
  stopped: boolean;
}>;

/** `queue` is what the submitter asked for, and empty if nothing. */
export type Applicant = Person &
  Readonly<{
    queue: string;
    applicationName: string;
    /** It was admitted before a restart, and `queue` is the path of where it ran. */
    resumed?: boolean;
  }>;

export type Routing = Readonly<{ leaf: Queue } | { refusal: string }>;

/** What a leaf asks of the applications in it. */
export type QueueTerms = Readonly<{
  /** Undefined for the cluster's. */
  maximumSize?: Resource;
  defaultLabel: string;
  defaultPriority: number;
  defaultLifetimeMs?: number;
  maximumLifetimeMs?: number;
}>;

/** Who goes first, and how much each may have. Apart from `route`, a policy reads the books and changes nothing. */
export interface Policy {
  readonly name: 'CapacityScheduler' | 'FairScheduler';
  readonly calculator: Calculator;
  /** Sizes are rounded up to a multiple of this. Undefined for the smallest container. */
  readonly increment?: Resource;
  /** Undefined while preemption is off. */
  readonly preemption?: PreemptionRules | undefined;
  /** Whether the last room below a queue's maximum is kept for a container that is too large for it yet. */
  readonly savesUpAtMaximum?: boolean;
  /**
   * The configured queues, and those made on demand that `current` still needs. On a refresh, it throws if
   * the change from `former` is not allowed.
   */
  layout(current: QueueTree, former?: Policy): QueueLayout;
  standing(account: Account): QueueStanding;
  terms(queue: Queue): QueueTerms;

  /** Picks the leaf for a new application, and may add it to the tree. */
  route(applicant: Applicant, queues: QueueTree): Routing;
  permits(person: Person, access: 'submit' | 'administer', queue: Queue): boolean;
  /** Why this user can't add an application to this leaf, if that is so. */
  refusal(queue: Queue, user: string): string | undefined;
  /** A further reason why an application that is elsewhere can't move to this leaf. */
  refusalOfMove?(claimant: Claimant, leaf: Queue): string | undefined;
  mayUseLabel(queue: Queue, label: string): boolean;

  /** Negative when `a` is served first. */
  compareQueues(a: Account, b: Account): number;
  compareClaims(a: Claim, b: Claim): number;
  limitOnActivating(claimant: Claimant): Limit | undefined;
  /** The limit that a container of this size would break, in this queue itself. */
  limitOnQueue(account: Account, size: Resource): Limit | undefined;
  limitOnUser(claim: Claim): Limit | undefined;
  /** How much more the claim could be given. */
  headroom(claim: Claim): Resource;
  localityDelays(ask: Ask): LocalityDelays;
  /** On how many nodes at once room may be saved up for this ask. */
  mostReservations(ask: Ask): number;
}

/** The first limit that a container of this size would break, from the leaf up. */
export function limitOnLineage(policy: Policy, leaf: Account, size: Resource): Limit | undefined {
  for (const account of leaf.lineage) {
    const limit = policy.limitOnQueue(account, size);
    if (limit !== undefined) return limit;
  }
  return undefined;
}
