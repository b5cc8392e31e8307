// Who is served next. Those below their minimum go first, the furthest below foremost; then the least held per weight.
import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import { fraction } from '../scheduler/calculator.ts';

/** A queue or an application. */
export type Contender = Readonly<{ held: Resource; weight: number; minimum: Resource }>;

export function compareByMemory(a: Contender, b: Contender): number {
  const [needyA, needyB] = [isNeedy(a, 'memoryMb'), isNeedy(b, 'memoryMb')];
  if (needyA !== needyB) return needyA ? -1 : 1;
  if (needyA) return a.held.memoryMb / a.minimum.memoryMb - b.held.memoryMb / b.minimum.memoryMb;
  return compareWeighted(a.held.memoryMb, a.weight, b.held.memoryMb, b.weight);
}

/** Dominant resource fairness: each is judged by the kind of which it holds the greater part of the total. */
export function compareByDominantShare(a: Contender, b: Contender, total: Resource): number {
  const [majorA, minorA] = kindsByDominance(a, total);
  const [majorB, minorB] = kindsByDominance(b, total);
  const [needyA, needyB] = [isNeedy(a, majorA), isNeedy(b, majorB)];
  if (needyA !== needyB) return needyA ? -1 : 1;
  const compareIn = (kindA: keyof Resource, kindB: keyof Resource): number =>
    needyA
      ? compareWeighted(a.held[kindA], a.minimum[kindA], b.held[kindB], b.minimum[kindB])
      : compareWeighted(
          fraction(a.held[kindA], total[kindA]),
          a.weight,
          fraction(b.held[kindB], total[kindB]),
          b.weight,
        );
  return compareIn(majorA, majorB) || compareIn(minorA, minorB);
}

function isNeedy({ held, minimum }: Contender, kind: keyof Resource): boolean {
  return held[kind] < minimum[kind];
}

/** Those without weight go last. */
function compareWeighted(a: number, weightOfA: number, b: number, weightOfB: number): number {
  if (weightOfA > 0 && weightOfB > 0) return a / weightOfA - b / weightOfB;
  return weightOfB - weightOfA || a - b;
}

function kindsByDominance({ held }: Contender, total: Resource): [keyof Resource, keyof Resource] {
  return fraction(held.vcores, total.vcores) > fraction(held.memoryMb, total.memoryMb)
    ? ['vcores', 'memoryMb']
    : ['memoryMb', 'vcores'];
}
