import type { Account } from './account.ts';
import type { Claim } from './claimant.ts';
import type { Partition } from './partition.ts';
import type { Policy } from './policy.ts';
import type { Choice, Round } from './round.ts';

/** Finds an ask without a label, in this account or below, for the idle room of a non-exclusive partition. */
export function chooseBorrower(
  policy: Policy,
  round: Round,
  account: Account,
  lender: Partition,
): Choice | undefined {
  if (!policy.mayUseLabel(account.queue, lender.label)) return undefined;
  const there = ({ queue }: Account): Account => queue.accountIn(lender);
  for (const child of account.askingChildren.toSorted((a, b) => policy.compareQueues(there(a), there(b)))) {
    const choice = chooseBorrower(policy, round, child, lender);
    if (choice !== undefined) return choice;
  }
  for (const claim of account.askingClaims.toSorted((a, b) => policy.compareClaims(a, b))) {
    const choice = borrowFor(claim, round, lender);
    if (choice !== undefined) return choice;
  }
  return undefined;
}

function borrowFor({ claimant, asks }: Claim, round: Round, lender: Partition): Choice | undefined {
  // Borrowed room is the first to be taken back, which would cost an ApplicationMaster its attempt.
  if (claimant.used.containers === 0) return undefined;
  const ask = asks.inOrder.find(({ acceptsAnyNode }) => acceptsAnyNode);
  if (ask === undefined || round.holdingOut.has(ask)) return undefined;
  const node = ask.findAnywhere(lender);
  return node && { ask, node };
}
