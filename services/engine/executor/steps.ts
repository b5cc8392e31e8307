// A run of steps is compiled to one loop. Each call in it has one target, so V8 inlines the user's functions.
import type { Batch, Batches, Operator, Step } from '../plan.ts';
import { BATCH_RECORDS } from '../records/codec.ts';
import { asPair } from '../records/keys.ts';

/** Code that reads `record`, runs `rest` for each record that it makes, and calls the step's function `f`. */
type Template = (f: string, rest: string) => string;

const TEMPLATES: Readonly<Record<Step['kind'], Template>> = {
  map: (f, rest) => `record = ${f}(record); ${rest}`,
  filter: (f, rest) => `if (${f}(record)) { ${rest} }`,
  flatMap: (f, rest) => `for (const item of items(${f}(record))) { let record = item; ${rest} }`,
  keyBy: (f, rest) => `record = [${f}(record), record]; ${rest}`,
  asKey: (_, rest) => `record = [record, null]; ${rest}`,
  keys: (_, rest) => `record = asPair(record)[0]; ${rest}`,
  values: (_, rest) => `record = asPair(record)[1]; ${rest}`,
  mapValues: (f, rest) => `record = [asPair(record)[0], ${f}(record[1])]; ${rest}`,
  flatMapValues: (f, rest) =>
    `{ const key = asPair(record)[0]; for (const item of items(${f}(record[1]))) { let record = [key, item]; ${rest} } }`,
};

export function isStep(operator: Operator): operator is Step {
  return operator.kind in TEMPLATES;
}

/** Can stop in the middle of a record's items, so that a `flatMap` may give more than fits in memory. */
type Loop = (batch: Batch) => Iterable<Batch>;

/** `name` shows in stack traces, and keeps V8 from sharing what it learns with loops of the same shape. */
export function fuse(steps: readonly Step[], name: string): (input: Batches) => Batches {
  const emit = `if (output.push(record) === ${BATCH_RECORDS}) { yield output; output = []; }`;
  const body = steps.reduceRight((rest, { kind }, index) => TEMPLATES[kind](`f${index}`, rest), emit);
  const source = `
    return function* (batch) {
      let output = [];
      for (let index = 0; index < batch.length; index++) { let record = batch[index]; ${body} }
      yield output;
    }
    //# sourceURL=minidoop:${name}`;
  const build = new Function('asPair', 'items', ...steps.map((_, index) => `f${index}`), source);
  const loop: Loop = build(asPair, items, ...steps.map((step) => ('f' in step ? step.f : undefined)));
  return async function* (input) {
    for await (const batch of input) yield* loop(batch);
  };
}

function items(result: Iterable<unknown> | undefined): Iterable<unknown> {
  if (result?.[Symbol.iterator]) return result;
  throw new TypeError(`flatMap's function must return an array or another iterable, but returned ${result}`);
}
