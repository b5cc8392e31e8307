import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import { invariant } from '../../../shared/util/errors.ts';
import type { Account } from '../scheduler/account.ts';
import { fraction } from '../scheduler/calculator.ts';
import type { QueueStanding } from '../scheduler/policy.ts';
import type { Queue } from '../scheduler/queue.ts';
import { eachKind, NO_RESOURCES } from '../scheduler/resources.ts';
import { NOTHING, type Portion, type Unit } from './allotment.ts';
import type { Rulebook } from './rulebook.ts';
import type { QueueRules } from './rules.ts';

/** Keeps 70% of 20480 from being rounded down to 14335. */
const EPSILON = 1e-6;
const WHOLE: Resource = { memoryMb: 1, vcores: 1 };

/** `least` and `most` are fractions of the partition, in each kind of resource. */
type Fractions = Readonly<{ least: Resource; most: Resource }>;

/** A capacity in one kind of resource, and what a fraction of the partition that is offered for it comes to. */
type Wish = Portion & Readonly<{ settle(part: number): number }>;

/** What a queue is due in a partition that has this `total`. */
export type Share = Fractions &
  Readonly<{
    rules: QueueRules;
    standing: QueueStanding;
    total: Resource;
    parentRevision: number | undefined;
  }>;

/** Each queue's guarantee and maximum. They are worked out when asked for, and kept until nodes or queues change. */
export class Shares {
  #known = new WeakMap<Account, Share>();

  constructor(private readonly rulebook: Rulebook) {}

  of(account: Account): Share {
    const known = this.#known.get(account);
    if (known !== undefined && isCurrent(known, account)) return known;
    if (account.parent === undefined) this.#keep(account, { least: WHOLE, most: WHOLE });
    else this.#divide(account.parent, account.queue);
    const share = this.#known.get(account);
    invariant(share, 'a queue has no share');
    return share;
  }

  /** For when queues have come or gone. */
  forget(): void {
    this.#known = new WeakMap();
  }

  #divide(parent: Account, asker: Queue): void {
    const { queue, partition } = parent;
    const { least, most, rules } = this.of(parent);
    // The asker may have been removed, and then gets nothing.
    this.#keep(asker.accountIn(partition), { least: NO_RESOURCES, most: NO_RESOURCES });
    const isManaged = rules.creation?.scheme === 'managed';
    const boundsOf = (child: Queue) => this.rulebook.of(child).bounds.get(partition.label);
    // Even with no nodes, absolute resources keep their proportions.
    const total = eachKind((kind) => Math.max(partition.total[kind], 1));
    const mostOf = (child: Queue, kind: keyof Resource): number =>
      cap((boundsOf(child)?.maximum ?? NOTHING)[kind], most[kind], total[kind]);
    // Only Hadoop's newer mode rounds at each level, and cuts a guarantee down to the maximum.
    const { legacyMode } = this.rulebook.settings;
    const leastsIn = (kind: keyof Resource): number[] => {
      const wishes = queue.children.map((child) => {
        const isIdle = isManaged && child.activeApplications === 0;
        const capacity = (isIdle ? undefined : boundsOf(child)?.capacity) ?? NOTHING;
        return {
          ...capacity[kind],
          settle: (part: number) =>
            legacyMode
              ? part
              : Math.min(inWholeUnits(part, capacity[kind].unit, partition.total[kind]), mostOf(child, kind)),
        };
      });
      return (isManaged ? dealInTurn : divide)(wishes, least[kind], total[kind]);
    };
    const leasts = { memoryMb: leastsIn('memoryMb'), vcores: leastsIn('vcores') };

    for (const [index, child] of queue.children.entries()) {
      const ownMost = eachKind((kind) => mostOf(child, kind));
      const ownLeast = eachKind((kind) => leasts[kind][index] ?? 0);
      this.#keep(
        child.accountIn(partition),
        { least: ownLeast, most: ownMost },
        isManaged ? queue.revision : undefined,
      );
    }
  }

  #keep(account: Account, { least, most }: Fractions, parentRevision?: number): void {
    const { total, calculator } = account.partition;
    const rules = this.rulebook.of(account.queue);
    const amountOf = (part: Resource): Resource =>
      eachKind((kind) => Math.floor(total[kind] * part[kind] + EPSILON));
    const standing = {
      guarantee: amountOf(least),
      maximum: amountOf(most),
      guaranteedShare: calculator.share(least, WHOLE),
      maximumShare: calculator.share(most, WHOLE),
      stopped: rules.stopped,
    };
    this.#known.set(account, { least, most, rules, standing, total, parentRevision });
  }
}

function isCurrent({ total, parentRevision }: Share, { partition, queue }: Account): boolean {
  return (
    total === partition.total && (parentRevision === undefined || parentRevision === queue.parent?.revision)
  );
}

/** Absolute amounts come first, and shrink together if they must. Percentages are of the rest; weights share what is left. */
function divide(wishes: readonly Wish[], whole: number, total: number): number[] {
  const parts = wishes.map(() => 0);
  let rest = whole;
  for (const unit of ['absolute', 'percent', 'weight'] as const) {
    const sum = wishes.reduce((sum, wish) => (wish.unit === unit ? sum + wish.amount : sum), 0);
    const amountForAll = { absolute: Math.max(sum, rest * total), percent: Math.max(sum, 100), weight: sum }[
      unit
    ];
    const worth = rest < EPSILON / total ? 0 : fraction(rest, amountForAll);
    for (const [index, wish] of wishes.entries()) {
      if (wish.unit !== unit) continue;
      parts[index] = Math.min(wish.settle(wish.amount * worth), Math.max(rest, 0));
      rest -= parts[index];
    }
  }
  return parts;
}

function inWholeUnits(part: number, unit: Unit, total: number): number {
  if (total === 0) return part;
  return (unit === 'weight' ? Math.round(part * total) : Math.floor(part * total + EPSILON)) / total;
}

/** Under a managed parent, each gets its capacity in full for as long as there is enough, and the others nothing. */
function dealInTurn(portions: readonly Portion[], whole: number, total: number): number[] {
  let rest = whole;
  return portions.map(({ unit, amount }) => {
    const wanted = unit === 'absolute' ? amount / total : (whole * amount) / 100;
    if (wanted > rest + EPSILON) return 0;
    rest -= wanted;
    return wanted;
  });
}

/** A percentage is of the parent's maximum. An absolute 0 is a kind of resource that was left out. */
function cap({ unit, amount }: Portion, parentMost: number, total: number): number {
  if (unit === 'percent') return (parentMost * amount) / 100;
  return amount === 0 ? parentMost : Math.min(amount / total, parentMost);
}
