// Who is served first. Each comparison is negative when `a` is.
import type { Account } from '../scheduler/account.ts';
import { fraction } from '../scheduler/calculator.ts';
import type { Claimant } from '../scheduler/claimant.ts';
import type { LeafRules } from './rules.ts';
import type { Share, Shares } from './shares.ts';

/**
 * The queue that is furthest below its guarantee goes first, and those with none go last. Priorities, if the
 * parent heeds them, decide between two queues on the same side of their guarantees.
 */
export function compareQueues(a: Account, b: Account, shares: Shares): number {
  const shareOfA = shares.of(a);
  const shareOfB = shares.of(b);
  const dueToA = shareOfA.standing.guaranteedShare;
  const dueToB = shareOfB.standing.guaranteedShare;
  if ((dueToA === 0) !== (dueToB === 0)) return dueToB - dueToA;
  const useOfA = utilization(a, shareOfA);
  const useOfB = utilization(b, shareOfB);
  const byPriority = shareOfB.rules.priority - shareOfA.rules.priority;
  const isSameSide = useOfA < 1 === useOfB < 1;
  if (byPriority !== 0 && isSameSide && a.parent && shares.of(a.parent).rules.ranksChildren)
    return byPriority;
  return useOfA - useOfB || dueToB - dueToA;
}

export function compareClaims(a: Claimant, b: Claimant, { ordering, weighsDemand }: LeafRules): number {
  if (ordering === 'fifo') return b.priority - a.priority || a.order - b.order;
  const byUse = weighsDemand ? useForDemand(a) - useForDemand(b) : a.used.memoryMb - b.used.memoryMb;
  return byUse || a.order - b.order;
}

/** Of its guarantee, which counts as at least one container. */
function utilization({ used, partition }: Account, { standing }: Share): number {
  const { calculator, total, minimum } = partition;
  const due = Math.max(calculator.share(standing.guarantee, total), calculator.share(minimum, total));
  return fraction(calculator.share(used, total), due);
}

function useForDemand({ used, claims }: Claimant): number {
  if (used.memoryMb === 0) return 0;
  const asks = [...claims.values()].flatMap((claim) => claim.asks.inOrder);
  const demandMb = asks.reduce((sum, { size, count }) => sum + size.memoryMb * count, used.memoryMb);
  return used.memoryMb / Math.log1p(demandMb);
}
