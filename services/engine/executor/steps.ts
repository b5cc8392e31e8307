import type { Batch, Batches, Step } from '../plan.ts';
import { BATCH_RECORDS } from '../records/codec.ts';
import { asPair } from '../records/keys.ts';

type Consumer = (record: unknown) => void;

/** Passes each record through all of the steps before the next, with no array in between. */
export async function* runSteps(input: Batches, steps: readonly Step[]): Batches {
  let output: Batch = [];
  const consume = steps.reduceRight(prepend, (record) => output.push(record));
  for await (const batch of input) {
    for (let next = 0; next < batch.length; ) {
      while (next < batch.length && output.length < BATCH_RECORDS) consume(batch[next++]);
      yield output;
      output = [];
    }
  }
}

function prepend(next: Consumer, step: Step): Consumer {
  switch (step.kind) {
    case 'map': {
      const { f } = step;
      return (record) => next(f(record));
    }
    case 'filter': {
      const { f } = step;
      return (record) => {
        if (f(record)) next(record);
      };
    }
    case 'flatMap': {
      const { f } = step;
      return (record) => {
        for (const item of f(record)) next(item);
      };
    }
    case 'keyBy': {
      const { f } = step;
      return (record) => next([f(record), record]);
    }
    case 'values':
      return (record) => next(asPair(record)[1]);
  }
}
