import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Account } from '../scheduler/account.ts';
import { type Calculator, DOMINANT, MEMORY_ONLY } from '../scheduler/calculator.ts';
import type { Claim } from '../scheduler/claimant.ts';
import type { Queue } from '../scheduler/queue.ts';
import { eachKind, NO_RESOURCES } from '../scheduler/resources.ts';
import type { Sharing } from './allocations.ts';
import { demandOfClaim } from './demand.ts';
import { divide } from './division.ts';
import type { FairQueues } from './queues.ts';

type Member = Readonly<{ weight: number; minimum: Resource; maximum: Resource }>;

/** A parent's share, as it was last divided. */
type Division = Readonly<{ basis: string; shares: ReadonlyMap<Queue, Resource> }>;

const UNLIMITED = eachKind(() => Number.POSITIVE_INFINITY);

/** Fair shares, worked out when they are asked for, and only along the queue's own lineage. */
export class FairShares {
  readonly #instantaneous = new WeakMap<Account, Division>();
  readonly #steady = new WeakMap<Account, Division>();

  constructor(
    private readonly queues: FairQueues,
    private readonly weighsBySize: boolean,
  ) {}

  /** Among the queues that run an application. */
  instantaneous(account: Account): Resource {
    return this.#shareOf(account, this.#instantaneous, ({ activeApplications }) => activeApplications > 0);
  }

  /** Among all queues. */
  steady(account: Account): Resource {
    return this.#shareOf(account, this.#steady, () => true);
  }

  /** Divides a leaf's instantaneous share among its running applications, and gives each one's part. */
  within(leaf: Account): (claim: Claim) => Resource {
    const { queue } = leaf;
    const { sharing } = this.queues.rulesOf(queue);
    const whole = this.instantaneous(leaf);
    if (sharing === 'fifo') return (claim) => (isEarliest(claim) ? whole : NO_RESOURCES);
    if (!this.weighsBySize) {
      const even = eachKind((kind) => Math.ceil(whole[kind] / queue.activeApplications));
      return () => (sharing === 'drf' ? even : { ...even, vcores: 0 });
    }
    const shares = divideAmong(runningClaimsIn(leaf), whole, sharing, (claim) => ({
      weight: this.weightOf(claim),
      minimum: NO_RESOURCES,
      maximum: UNLIMITED,
    }));
    return (claim) => shares.get(claim) ?? NO_RESOURCES;
  }

  weightOf(claim: Claim): number {
    return this.weighsBySize ? Math.fround(Math.log2(1 + demandOfClaim(claim, 'memoryMb'))) : 1;
  }

  #shareOf(
    account: Account,
    divisions: WeakMap<Account, Division>,
    counts: (queue: Queue) => boolean,
  ): Resource {
    const { queue, parent, partition } = account;
    if (parent === undefined) return partition.total;
    const whole = this.#shareOf(parent, divisions, counts);
    const { total } = partition;
    const basis = `${parent.queue.revision} ${whole.memoryMb} ${whole.vcores} ${total.memoryMb} ${total.vcores}`;
    let division = divisions.get(parent);
    if (division?.basis !== basis) {
      const { sharing } = this.queues.rulesOf(parent.queue);
      const shares = divideAmong(parent.queue.children.filter(counts), whole, sharing, (child) => {
        const { weight, minimum } = this.queues.rulesOf(child);
        return { weight, minimum, maximum: this.queues.maximumOf(child.accountIn(partition)) };
      });
      division = { basis, shares };
      divisions.set(parent, division);
    }
    return division.shares.get(queue) ?? NO_RESOURCES;
  }
}

export function calculatorOf(sharing: Sharing): Calculator {
  return sharing === 'drf' ? DOMINANT : MEMORY_ONLY;
}

export function runningClaimsIn({ queue, partition }: Account): Claim[] {
  return [...queue.claimants]
    .filter(({ active }) => active)
    .flatMap(({ claims }) => claims.get(partition) ?? []);
}

function isEarliest({ claimant }: Claim): boolean {
  for (const { active, order } of claimant.queue.claimants)
    if (active && order < claimant.order) return false;
  return true;
}

/** Only `drf` shares out cores. */
function divideAmong<T>(
  members: readonly T[],
  whole: Resource,
  sharing: Sharing,
  describe: (member: T) => Member,
): Map<T, Resource> {
  const described = members.map(describe);
  const sharesOf = (kind: keyof Resource): number[] =>
    divide(
      whole[kind],
      described.map(({ weight, minimum, maximum }) => ({
        weight,
        minimum: minimum[kind],
        maximum: maximum[kind],
      })),
    );
  const memory = sharesOf('memoryMb');
  const vcores = sharing === 'drf' ? sharesOf('vcores') : [];
  return new Map(
    members.map((member, index) => [member, { memoryMb: memory[index] ?? 0, vcores: vcores[index] ?? 0 }]),
  );
}
