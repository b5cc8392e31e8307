import type { Random } from './host.ts';

/** A whole number in [0, bound). */
export function randomBelow(random: Random, bound: number): number {
  return Math.floor(random.fraction() * bound);
}

export function pickRandom<T>(random: Random, items: readonly T[]): T | undefined {
  return items[randomBelow(random, items.length)];
}

export function shuffled<T>(random: Random, items: Iterable<T>): T[] {
  const result: T[] = [];
  for (const item of items) {
    const place = randomBelow(random, result.push(item));
    [result[place], result[result.length - 1]] = [item, result[place] as T];
  }
  return result;
}
