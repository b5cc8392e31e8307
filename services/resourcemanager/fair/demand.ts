// How much queues and applications could use.
import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Account } from '../scheduler/account.ts';
import type { Claim } from '../scheduler/claimant.ts';
import type { FairQueues } from './queues.ts';

/** What it holds and what it still asks for. */
export function demandOfClaim({ used, asks }: Claim, kind: keyof Resource): number {
  return asks.inOrder.reduce((demand, { size, count }) => demand + size[kind] * count, used[kind]);
}

/** As much of its minimum as the queue could use. */
export function neededOfMinimum(queues: FairQueues, account: Account, kind: keyof Resource): number {
  return demandUpTo(queues, account, kind, queues.rulesOf(account.queue).minimum[kind]);
}

/** Counting stops at `enough`, which a busy queue reaches with its first few applications. */
function demandUpTo(queues: FairQueues, account: Account, kind: keyof Resource, enough: number): number {
  const { queue, partition } = account;
  if (enough === 0 || queue.applications === 0) return 0;
  const most = Math.min(enough, queues.maximumOf(account)[kind]);
  let demand = 0;
  for (const child of queue.children) {
    demand += demandUpTo(queues, child.accountIn(partition), kind, most - demand);
    if (demand >= most) return most;
  }
  for (const { claims } of queue.claimants) {
    const claim = claims.get(partition);
    if (claim !== undefined) demand += demandOfClaim(claim, kind);
    if (demand >= most) return most;
  }
  return demand;
}
