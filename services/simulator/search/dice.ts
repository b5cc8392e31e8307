import type { Random } from '../../../shared/host/host.ts';
import { randomBelow, shuffled } from '../../../shared/host/random.ts';
import { seededRandom } from '../../../shared/host/seeded-random.ts';

/** The choices of one part of a seed's scenario. Each part has its own, so a change to one leaves the others. */
export class Dice {
  readonly #random: Random;

  constructor(seed: number, part: string) {
    this.#random = seededRandom(`${seed} ${part}`);
  }

  chance(probability: number): boolean {
    return this.#random.fraction() < probability;
  }

  /** Both ends are included. */
  between(least: number, most: number): number {
    return least + randomBelow(this.#random, most - least + 1);
  }

  /** Like `between`, with each order of magnitude equally likely. */
  spread(least: number, most: number): number {
    return Math.round(least * (most / least) ** this.#random.fraction());
  }

  pick<T>(items: readonly T[]): T {
    return items[randomBelow(this.#random, items.length)] as T;
  }

  some<T>(items: readonly T[], count: number): T[] {
    return shuffled(this.#random, items).slice(0, count);
  }
}
