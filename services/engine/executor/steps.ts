// A run of steps is compiled to one loop. Each call in it has one target, so V8 inlines the user's functions.
import type { Batch, Batches, Operator, Step } from '../plan.ts';
import { Batcher } from '../records/codec.ts';
import { asPair, type Columns } from '../records/keys.ts';

/** Code that reads `record`, runs `rest` for each record that it makes, and calls the step's function `f`. */
type Template = (f: string, rest: string) => string;

const TEMPLATES: Readonly<Record<Step['kind'], Template>> = {
  map: (f, rest) => `record = ${f}(record); ${rest}`,
  filter: (f, rest) => `if (isYes(${f}(record))) { ${rest} }`,
  flatMap: (f, rest) => forEachItem(`${f}(record)`, `let record = item; ${rest}`),
  keyBy: (f, rest) => `record = [${f}(record), record]; ${rest}`,
  asKey: (_, rest) => `record = [record, null]; ${rest}`,
  keys: (_, rest) => `record = asPair(record)[0]; ${rest}`,
  values: (_, rest) => `record = asPair(record)[1]; ${rest}`,
  mapValues: (f, rest) => `record = [asPair(record)[0], ${f}(record[1])]; ${rest}`,
  flatMapValues: (f, rest) =>
    `{ const key = asPair(record)[0]; ${forEachItem(`${f}(record[1])`, `let record = [key, item]; ${rest}`)} }`,
};

/** A `for...of` that goes by index over an array: V8 keeps an iterator that lives across a `yield` on the heap. */
function forEachItem(iterable: string, body: string): string {
  return `{
    const items = ${iterable};
    const lazy = Array.isArray(items) ? undefined : lazily(items);
    try {
      for (let at = 0, next; lazy ? !(next = lazy.next()).done : at < items.length; at++) {
        const item = lazy ? next.value : items[at];
        ${body}
      }
    } finally {
      lazy?.return();
    }
  }`;
}

/** Code that adds `record` to the batchers `first` and `second` and says if they are full, and that empties them. */
type Outlet = Readonly<{ add: string; take: string }>;

const AS_RECORDS: Outlet = { add: 'first.add(record)', take: 'first.take()' };
const AS_COLUMNS: Outlet = {
  add: 'first.add(asPair(record)[0]) | second.add(record[1])',
  take: '{ keys: first.take(), values: second.take() }',
};

export function isStep(operator: Operator): operator is Step {
  return operator.kind in TEMPLATES;
}

/** `name` shows in stack traces, and keeps V8 from sharing what it learns with loops of the same shape. */
export function fuse(steps: readonly Step[], name: string): (input: Batches) => Batches {
  return compile(steps, AS_RECORDS, name);
}

/** For steps that give pairs. These are taken apart inside the loop, so V8 need not make them at all. */
export function fuseToColumns(
  steps: readonly Step[],
  name: string,
): (input: Batches) => AsyncIterable<Columns> {
  return compile(steps, AS_COLUMNS, name);
}

/** Can stop in the middle of a record's items, so that a `flatMap` may give more than fits in memory. */
type Loop<Output> = (batch: Batch, first: Batcher, second: Batcher) => Iterable<Output>;

function compile<Output>(
  steps: readonly Step[],
  { add, take }: Outlet,
  name: string,
): (input: Batches) => AsyncIterable<Output> {
  const emit = `if (${add}) yield ${take};`;
  const body = steps.reduceRight((rest, { kind }, index) => TEMPLATES[kind](`f${index}`, rest), emit);
  const source = `
    return function* (batch, first, second) {
      for (let index = 0; index < batch.length; index++) { let record = batch[index]; ${body} }
      yield ${take};
    }
    //# sourceURL=minidoop:${name}`;
  const build = new Function('asPair', 'isYes', 'lazily', ...steps.map((_, index) => `f${index}`), source);
  const loop: Loop<Output> = build(
    asPair,
    isYes,
    lazily,
    ...steps.map((step) => ('f' in step ? step.f : undefined)),
  );
  return async function* (input) {
    const [first, second] = [new Batcher(), new Batcher()];
    for await (const batch of input) yield* loop(batch, first, second);
  };
}

function isYes(answer: unknown): boolean {
  if (typeof answer === 'boolean') return answer;
  if (answer instanceof Promise)
    throw new TypeError('filter cannot wait for a promise. Use mapPartitions, which can.');
  return Boolean(answer);
}

function* lazily(result: Iterable<unknown> | undefined): Iterator<unknown> {
  if (result?.[Symbol.iterator]) return yield* result;
  throw new TypeError(`flatMap's function must return an array or another iterable, but returned ${result}`);
}
