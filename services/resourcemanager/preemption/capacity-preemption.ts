import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Account, UserAccount } from '../scheduler/account.ts';
import type { Claim } from '../scheduler/claimant.ts';
import type { Policy } from '../scheduler/policy.ts';
import { eachKind, lesser, minus, NO_RESOURCES, plus } from '../scheduler/resources.ts';
import type { CapacityPreemptionSettings } from './capacity-settings.ts';
import { type Bounds, idealShares } from './ideal-shares.ts';
import type { Assessment, Donor, Need, PreemptionRules } from './rules.ts';

/** Hadoop's ProportionalCapacityPreemptionPolicy: queues above their ideal share give to those below theirs. */
export class CapacityPreemption implements PreemptionRules {
  readonly negotiable = true;
  readonly intervalMs: number;
  readonly waitMs: number;

  /** `userLimit` is the most that the claim's user may hold in its queue. */
  constructor(
    private readonly settings: CapacityPreemptionSettings,
    private readonly policy: Policy,
    private readonly userLimit: (claim: Claim) => Resource,
  ) {
    this.intervalMs = settings.intervalMs;
    this.waitMs = settings.waitMs;
  }

  assess(root: Account): Assessment {
    if (!root.isAsking) return { needs: [], donors: [] };
    const { calculator, total } = root.partition;
    const { mostPerRound, pace } = this.settings;
    const shares = idealShares(root, {
      standing: (account) => this.policy.standing(account),
      boundsOfLeaf: (leaf) => this.#boundsOf(leaf),
    });
    const leaves = [...shares]
      .map(([leaf, ideal]) => ({ leaf, ideal, fullness: calculator.share(leaf.held, ideal) }))
      .sort((a, b) => a.fullness - b.fullness);
    const over = leaves.filter(({ leaf, ideal }) => this.#mustGive(leaf, ideal)).reverse();
    const excessIn = (kind: keyof Resource): number =>
      over.reduce((sum, { leaf, ideal }) => sum + Math.max(leaf.held[kind] - ideal[kind], 0), 0);
    return {
      needs: leaves.flatMap(({ leaf, ideal }) => this.#needsWithin(leaf, ideal)),
      donors: over.map(({ leaf, ideal }) => this.#donor(leaf, ideal)),
      // Only a part is taken at a time, since many containers would soon end by themselves.
      allowance: eachKind((kind) => Math.min(excessIn(kind), total[kind] * mostPerRound) * pace),
      lastResort: () =>
        this.#assessGuarantees(
          leaves.map(({ leaf }) => leaf),
          root.partition.minimum,
        ),
    };
  }

  /**
   * What queues hold above their ideal shares may be too scattered to make room for a large container. To honour
   * a guarantee, they then give of all that they hold above their own.
   */
  #assessGuarantees(leaves: readonly Account[], allowance: Resource): Assessment {
    const guaranteeOf = (leaf: Account): Resource => this.policy.standing(leaf).guarantee;
    const over = leaves.filter((leaf) => !this.isExempt(leaf) && this.#mustGive(leaf, guaranteeOf(leaf)));
    return {
      needs: leaves.flatMap((leaf) => this.#needsWithin(leaf, guaranteeOf(leaf))),
      donors: over.reverse().map((leaf) => this.#donor(leaf, guaranteeOf(leaf))),
      allowance,
    };
  }

  #boundsOf(leaf: Account): Bounds {
    const { guarantee, maximum } = this.policy.standing(leaf);
    return {
      least: this.isExempt(leaf) ? leaf.held : lesser(leaf.held, guarantee),
      most: this.#needsWithin(leaf, maximum).reduce((sum, { amount }) => plus(sum, amount), leaf.held),
    };
  }

  /** The containers that the leaf would be given next, until it or their users could hold no more. */
  #needsWithin(leaf: Account, limit: Resource): Need[] {
    const roomOfUsers = new Map<UserAccount, Resource>();
    let room = minus(limit, leaf.held);
    return leaf.askingClaims
      .toSorted((a, b) => this.policy.compareClaims(a, b))
      .map((claim) => {
        const { user } = claim;
        const userRoom =
          roomOfUsers.get(user) ?? minus(this.userLimit(claim), minus(user.used, user.reserved));
        const amount = wantedWithin(claim, lesser(room, userRoom));
        room = minus(room, amount);
        roomOfUsers.set(user, minus(userRoom, amount));
        return { claim, amount };
      });
  }

  #mustGive(leaf: Account, ideal: Resource): boolean {
    const { calculator } = leaf.partition;
    const { guarantee } = this.policy.standing(leaf);
    const tolerated = plus(guarantee, guarantee, this.settings.ignoredExcess);
    return !calculator.fits(leaf.held, ideal) && !calculator.fits(leaf.held, tolerated);
  }

  #donor({ queue, partition, held }: Account, ideal: Resource): Donor {
    return {
      claims: [...queue.claimants]
        .flatMap(({ claims }) => claims.get(partition) ?? [])
        .sort((a, b) => this.policy.compareClaims(b, a)),
      canSpare: (_size, taken) => !partition.calculator.fits(minus(held, taken), ideal),
    };
  }

  isExempt({ queue }: Account): boolean {
    const choices = queue.lineage.map(({ path }) => this.settings.exemptions.get(path));
    return choices.find((choice) => choice !== undefined) ?? false;
  }
}

/** Whole containers only. A queue that went past its share by preemption would have to give them back. */
function wantedWithin({ asks, partition }: Claim, room: Resource): Resource {
  return asks.inOrder.reduce((wanted, { size, count }) => {
    const fitting = partition.calculator.timesFitting(size, minus(room, wanted));
    return plus(wanted, size, Math.min(count, Math.max(fitting, 0)));
  }, NO_RESOURCES);
}
