import type { Aggregator, Batches, Phase } from '../plan.ts';
import { inBatches } from '../records/codec.ts';
import { asPair, KeyTable } from '../records/keys.ts';
import { totallingOf } from './aggregators.ts';

type Total = [key: unknown, value: unknown];

export async function* combine(input: Batches, aggregator: Aggregator, phase: Phase): Batches {
  const { merge, ...ofValues } = totallingOf(aggregator);
  const { create, add } = phase === 'final' ? totallingOf({ kind: 'reduce', merge }) : ofValues;
  const byKey = new KeyTable<Total>();
  const totals: Total[] = [];
  for await (const batch of input) {
    for (const record of batch) {
      const [key, value] = asPair(record);
      const total = byKey.get(key);
      if (total) {
        total[1] = add(total[1], value);
      } else {
        const first: Total = [key, create(value)];
        byKey.set(key, first);
        totals.push(first);
      }
    }
  }
  yield* inBatches(totals);
}

export async function* aggregate(input: Batches, aggregator: Aggregator): Batches {
  const { create, add } = totallingOf(aggregator);
  let total: unknown;
  let isEmpty = true;
  for await (const batch of input) {
    for (const record of batch) {
      total = isEmpty ? create(record) : add(total, record);
      isEmpty = false;
    }
  }
  if (!isEmpty) yield [total];
}
