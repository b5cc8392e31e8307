import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Account } from '../scheduler/account.ts';
import type { Claim } from '../scheduler/claimant.ts';

/** A policy's side of preemption. It says who is owed and who has too much; the containers are chosen for it. */
export interface PreemptionRules {
  readonly intervalMs: number;
  /** From the warning to the kill. */
  readonly waitMs: number;
  /** Whether an ApplicationMaster is told that it may give up other containers than the chosen ones. */
  readonly negotiable: boolean;
  /** For one partition. It is called once an interval while asks wait, unless nothing can have changed. */
  assess(root: Account, nowMs: number): Assessment;
}

/** It is made afresh each time, as if nobody had been warned. A container that is not chosen again is spared. */
export type Assessment = Readonly<{
  /** The most pressing first. */
  needs: readonly Need[];
  /** The first to lose comes first. */
  donors: readonly Donor[];
  /** No more containers are chosen once this much is. */
  allowance?: Resource;
  /** Whether the passing of time alone could add a need. */
  watching?: boolean;
  /** Harsher terms, for when these make room for nothing. */
  lastResort?(): Assessment;
}>;

/** Room is made for as many of the claim's next containers as fit in the amount. */
export type Need = Readonly<{ claim: Claim; amount: Resource }>;

/** A queue or an application that has more than its due. */
export type Donor = Readonly<{
  /** The first to lose comes first. */
  claims: readonly Claim[];
  /** Whether its ApplicationMasters are never taken. */
  keepsMasters?: boolean;
  /** Whether it may lose a container of this size, on top of what is taken already. */
  canSpare(size: Resource, taken: Resource): boolean;
}>;
