import type { StorageType } from '../../protocol/hdfs/types.ts';
import { rackOf } from '../status.ts';
import { typesWithout } from '../storage-policy.ts';
import { type BlockPlan, fullness, type Shelf } from './layout.ts';

/** Plans the shortest moves that put the block on the wanted types. False if a replica has nowhere to go. */
export function satisfyPolicy(
  plan: BlockPlan,
  wanted: readonly StorageType[],
  shelves: readonly Shelf[],
): boolean {
  for (;;) {
    const present = plan.holders.map(({ type }) => type);
    const surplus = typesWithout(present, wanted);
    const lacking = typesWithout(wanted, present);
    if (surplus.length === 0 || lacking.length === 0) return true;

    const targets = shelves.filter(({ type }) => lacking.includes(type));
    const [best] = plan.holders
      .filter(({ type }) => surplus.includes(type))
      .flatMap((from) => targets.filter((to) => plan.allows(from, to)).map((to) => ({ from, to })))
      .sort((a, b) => distance(a.from, a.to) - distance(b.from, b.to) || fullness(a.to) - fullness(b.to));
    if (!best) return false;
    plan.move(best.from, best.to);
  }
}

function distance({ node: from }: Shelf, { node: to }: Shelf): number {
  if (from === to) return 0;
  return rackOf(from) === rackOf(to) ? 1 : 2;
}
