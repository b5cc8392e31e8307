import { systemError } from '../../util/errors.ts';
import type { Clock, Random } from '../host.ts';
import { sleep } from '../time.ts';

const LONGEST_ACCESS_MS = 0.2;
const LONGEST_SYNC_MS = 3;

/** The timing of a disk: each operation takes a while, and takes effect only if the power lasts. */
export class Drive {
  #powerLosses = 0;

  constructor(
    private readonly clock: Clock,
    private readonly random: Random,
  ) {}

  access<T>(effect: () => T): Promise<T> {
    return this.#after(LONGEST_ACCESS_MS, effect);
  }

  sync(effect: () => void): Promise<void> {
    return this.#after(LONGEST_SYNC_MS, effect);
  }

  losePower(): void {
    this.#powerLosses++;
  }

  async #after<T>(longestMs: number, effect: () => T): Promise<T> {
    const powerLosses = this.#powerLosses;
    await sleep(this.clock, this.random.fraction() * longestMs);
    if (powerLosses !== this.#powerLosses) throw systemError('EIO', 'the power failed');
    return effect();
  }
}
