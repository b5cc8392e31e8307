// How much of a leaf one user may hold, and how much its ApplicationMasters may.
import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Account, UserAccount } from '../scheduler/account.ts';
import { NO_LABEL, type Partition } from '../scheduler/partition.ts';
import type { Queue } from '../scheduler/queue.ts';
import { eachKind, lesser, minus, NO_RESOURCES, plus, roundDown, roundUp } from '../scheduler/resources.ts';
import type { Rulebook } from './rulebook.ts';
import type { Shares } from './shares.ts';

/** Keeps a product that should be whole from being rounded up by a container. */
const EPSILON = 1e-6;

export class Limits {
  constructor(
    private readonly rulebook: Rulebook,
    private readonly shares: Shares,
  ) {}

  /** What the user is due among those who want more, up to the ceiling, and then times the user's weight. */
  onUser(account: Account, user: UserAccount): Resource {
    const { partition, queue } = account;
    const common = wholeContainers(
      smaller(this.dueToEachUser(account), this.userCeiling(account), partition),
      partition,
    );
    const weight = this.rulebook.of(queue).userWeights.get(user.name) ?? 1;
    return weight === 1
      ? common
      : eachKind((kind) => roundDown(common[kind] * weight, partition.minimum[kind]));
  }

  /** An even split among the users who want more, but no less than their minimum percentage. */
  dueToEachUser(account: Account): Resource {
    const { partition, queue } = account;
    const { minimumUserPercent } = this.rulebook.ofLeaf(queue);
    const { userWeights } = this.rulebook.of(queue);
    // Then no split is more than the whole queue, and the users need not be looked at.
    if (minimumUserPercent === 100 && userWeights.size === 0)
      return this.#currentCapacity(account, partition.calculator.share(account.used, partition.total));

    let [consumedShare, sharedOut, weights] = [0, partition.minimum, 0];
    for (const name of queue.applicationsByUser.keys()) {
      const used = account.users.get(name)?.used ?? NO_RESOURCES;
      // Users may differ in which resource they use most, so this can be more than the queue's own share.
      consumedShare += partition.calculator.share(used, partition.total);
      if (!hasActive(queue, name) || !wantsMore(queue, name)) continue;
      sharedOut = plus(sharedOut, used);
      weights += userWeights.get(name) ?? 1;
    }
    const least = times(this.#currentCapacity(account, consumedShare), minimumUserPercent / 100);
    return larger(times(sharedOut, 1 / (weights || 1)), least, partition);
  }

  userCeiling(account: Account): Resource {
    const { userLimitFactor } = this.rulebook.ofLeaf(account.queue);
    const { guarantee, maximum } = this.shares.of(account).standing;
    if (userLimitFactor === Number.POSITIVE_INFINITY || guarantee.memoryMb === 0)
      return eachKind((kind) => roundDown(maximum[kind], account.partition.minimum[kind]));
    const capacity = this.#capacity(account);
    return eachKind((kind) => Math.floor(capacity[kind] * userLimitFactor + EPSILON));
  }

  /** Without a label, it grows with what the queue could reach now. */
  onMasters(account: Account): Resource {
    const { partition, used } = account;
    const { guarantee } = this.shares.of(account).standing;
    const room = this.room(account);
    const reach = eachKind((kind) => roundDown(used[kind] + room[kind], partition.minimum[kind]));
    const grows = partition.label === NO_LABEL && partition.calculator.fits(guarantee, reach);
    return wholeContainers(times(grows ? reach : guarantee, this.#masterShare(account)), partition);
  }

  onMastersOf(account: Account, user: UserAccount): Resource {
    const { queue, partition } = account;
    const { minimumUserPercent, userLimitFactor } = this.rulebook.ofLeaf(queue);
    const weight = this.rulebook.of(queue).userWeights.get(user.name) ?? 1;
    const evenSplit = minimumUserPercent === 100 ? 1 : 1 / Math.max(countContenders(queue, user.name), 1);
    const userShare = Math.min(Math.max(minimumUserPercent / 100, evenSplit) * weight, 1);
    const scale = userLimitFactor === Number.POSITIVE_INFINITY ? 1 : userLimitFactor * userShare;
    const { guarantee } = this.shares.of(account).standing;
    return wholeContainers(times(guarantee, this.#masterShare(account) * scale), partition);
  }

  /** How much the queue can grow before it, or one above it, is at its maximum. */
  room({ lineage }: Account): Resource {
    return lineage.map((each) => minus(this.shares.of(each).standing.maximum, each.used)).reduce(lesser);
  }

  #capacity(account: Account): Resource {
    return larger(this.shares.of(account).standing.guarantee, account.partition.minimum, account.partition);
  }

  /** Its guarantee or, once it has that, one container more than it holds. */
  #currentCapacity(account: Account, consumedShare: number): Resource {
    const { partition } = account;
    const capacity = this.#capacity(account);
    const consumed = wholeContainers(times(partition.total, consumedShare), partition);
    const isBorrowing = partition.calculator.compare(consumed, capacity, partition.total) >= 0;
    return isBorrowing ? plus(consumed, partition.minimum) : capacity;
  }

  #masterShare({ queue, partition }: Account): number {
    const { masterShare, masterShareByLabel } = this.rulebook.ofLeaf(queue);
    return masterShareByLabel.get(partition.label) ?? masterShare;
  }
}

function hasActive({ applicationsByUser, inactiveByUser }: Queue, user: string): boolean {
  return applicationsByUser.get(user) !== inactiveByUser.get(user);
}

/** As in Hadoop, a wish in one partition counts in all, and so does an application that waits to start. */
function wantsMore(leaf: Queue, user: string): boolean {
  return leaf.inactiveByUser.has(user) || isAsking(leaf, user);
}

function isAsking({ accounts }: Queue, user: string): boolean {
  return accounts.some(({ users }) => users.get(user)?.askingClaims);
}

/** The users who want more. The application whose start is in question does not count. */
function countContenders(leaf: Queue, applicant: string): number {
  const others = [...leaf.applicationsByUser.keys()].filter(
    (user) => user !== applicant && wantsMore(leaf, user),
  );
  const hasOtherWishes = (leaf.inactiveByUser.get(applicant) ?? 0) > 1 || isAsking(leaf, applicant);
  return others.length + Number(hasOtherWishes);
}

function times({ memoryMb, vcores }: Resource, factor: number): Resource {
  return { memoryMb: memoryMb * factor, vcores: vcores * factor };
}

function wholeContainers(amount: Resource, { minimum }: Partition): Resource {
  return eachKind((kind) => roundUp(Math.max(amount[kind] - EPSILON, 0), minimum[kind]));
}

function smaller(a: Resource, b: Resource, { calculator, total }: Partition): Resource {
  return calculator.compare(a, b, total) <= 0 ? a : b;
}

function larger(a: Resource, b: Resource, partition: Partition): Resource {
  return smaller(a, b, partition) === a ? b : a;
}
