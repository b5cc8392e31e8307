import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Account } from '../scheduler/account.ts';
import { eachKind, NO_RESOURCES, plus } from '../scheduler/resources.ts';

/** What a queue keeps come what may, and the most that it could use. */
export type Bounds = Readonly<{ least: Resource; most: Resource }>;

export type Terms = Readonly<{
  boundsOfLeaf(leaf: Account): Bounds;
  standing(account: Account): Readonly<{ guarantee: Resource; maximum: Resource }>;
}>;

type Bid = Bounds & Readonly<{ account: Account; guarantee: Resource; children: readonly Bid[] }>;
type Portion = Readonly<{ weight: number; least: number; most: number }>;

/** Enough to be exact to far less than a megabyte. */
const BISECTIONS = 60;

/** What each leaf would hold if the partition were shared out afresh, in proportion to the guarantees. */
export function idealShares(root: Account, terms: Terms): Map<Account, Resource> {
  return new Map(shareOut(bidOf(root, terms), root.partition.total));
}

function bidOf(account: Account, terms: Terms): Bid {
  const { guarantee, maximum } = terms.standing(account);
  const children = account.queue.children.map((child) => bidOf(child.accountIn(account.partition), terms));
  const summed = (bound: keyof Bounds): Resource =>
    children.reduce((sum, child) => plus(sum, child[bound]), NO_RESOURCES);
  const { least, most } = account.queue.isLeaf
    ? terms.boundsOfLeaf(account)
    : { least: summed('least'), most: summed('most') };
  return {
    account,
    guarantee,
    children,
    least,
    most: eachKind((kind) => Math.min(most[kind], maximum[kind])),
  };
}

function shareOut({ account, children }: Bid, amount: Resource): [Account, Resource][] {
  if (children.length === 0) return [[account, amount]];
  const [memoryMb, vcores] = (['memoryMb', 'vcores'] as const).map((kind) => {
    const portions = children.map(({ guarantee, least, most }) => ({
      weight: guarantee[kind],
      least: least[kind],
      most: most[kind],
    }));
    // Queues without a guarantee share evenly what the others leave.
    const rest = fill(amount[kind], portions).map((portion) => ({
      ...portion,
      weight: portion.weight ? 0 : 1,
    }));
    return fill(amount[kind], rest).map(({ least }) => Math.round(least));
  });
  return children.flatMap((child, at) =>
    shareOut(child, { memoryMb: memoryMb?.[at] ?? 0, vcores: vcores?.[at] ?? 0 }),
  );
}

/** Raises each portion's `least`, all in step with their weights, until the amount is used up. */
function fill(amount: number, portions: readonly Portion[]): Portion[] {
  const sizeAt = (level: number, { weight, least, most }: Portion): number =>
    Math.max(least, Math.min(level * weight, most));
  let [low, high] = [0, amount];
  for (let step = 0; step < BISECTIONS; step++) {
    const level = (low + high) / 2;
    if (portions.reduce((sum, portion) => sum + sizeAt(level, portion), 0) <= amount) low = level;
    else high = level;
  }
  return portions.map((portion) => ({ ...portion, least: sizeAt(low, portion) }));
}
