// The dice depend on the seed and the partition alone, so a task that runs again draws the same records.
import type { Random } from '../../../shared/host/host.ts';
import { randomBelow } from '../../../shared/host/random.ts';
import { seededRandom } from '../../../shared/host/seeded-random.ts';
import { detached } from '../memory/detach.ts';
import type { Batch, Batches, KeySample, Transform } from '../plan.ts';
import { inBatches } from '../records/codec.ts';
import { asPair } from '../records/keys.ts';

export async function* bernoulli(
  input: Batches,
  { from, to, seed }: Extract<Transform, { kind: 'bernoulli' }>,
  partition: number,
): Batches {
  const dice = diceFor(seed, partition);
  const isDrawn = (): boolean => {
    const roll = dice.fraction();
    return roll >= from && roll < to;
  };
  for await (const batch of input) yield batch.filter(isDrawn);
}

/** Throws points at a line on which each record has a length of 1. A record is given once for each of its points. */
export async function* poisson(
  input: Batches,
  { mean, seed }: Extract<Transform, { kind: 'poisson' }>,
  partition: number,
): Batches {
  if (mean === 0) return;
  const dice = diceFor(seed, partition);
  const gap = (): number => -Math.log(1 - dice.fraction()) / mean;
  let point = gap();
  function* drawFrom(batch: Batch): Iterable<unknown> {
    for (; point < batch.length; point += gap()) yield batch[Math.floor(point)];
    point -= batch.length;
  }
  for await (const batch of input) yield* inBatches(drawFrom(batch));
}

export async function* pick(input: Batches, positions: readonly number[]): Batches {
  const wanted = positions.toReversed();
  let offset = 0;
  for await (const batch of input) {
    const picked: Batch = [];
    for (let next = wanted.at(-1); next !== undefined && next < offset + batch.length; next = wanted.at(-1)) {
      picked.push(batch[next - offset]);
      wanted.pop();
    }
    offset += batch.length;
    yield picked;
    if (wanted.length === 0) return;
  }
}

/** Reservoir sampling. */
export async function* sampleKeys(input: Batches, size: number, partition: number): Batches {
  const dice = diceFor(0, partition);
  const keys: unknown[] = [];
  let recordCount = 0;
  for await (const batch of input) {
    for (const record of batch) {
      const place = recordCount < size ? recordCount : randomBelow(dice, recordCount + 1);
      if (place < size) keys[place] = detached(asPair(record)[0]);
      recordCount++;
    }
  }
  yield [{ recordCount, keys } satisfies KeySample];
}

function diceFor(seed: number, partition: number): Random {
  return seededRandom(`${seed}/${partition}`);
}
