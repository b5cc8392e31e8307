// Brings together the values that one or more inputs have for each key: groups, joins and set operations.
import { invariant } from '../../../shared/util/errors.ts';
import type { TaskMemory } from '../memory/task-memory.ts';
import type { Batches, Meeting } from '../plan.ts';
import { asPair } from '../records/keys.ts';
import { totalByKey } from './combine.ts';
import { type JoinKind, join } from './join.ts';
import { byKey, type Table } from './keyed/by-key.ts';
import { Groups } from './keyed/groups.ts';
import { type Placed, PlacedBatcher } from './keyed/placed.ts';

const INNER: JoinKind = {
  matches: true,
  loneLefts: false,
  loneRights: false,
  recordOf: (key, left, right) => [key, [left, right]],
};

const JOINS = {
  join: INNER,
  leftOuterJoin: { ...INNER, loneLefts: true },
  rightOuterJoin: { ...INNER, loneRights: true },
  fullOuterJoin: { ...INNER, loneLefts: true, loneRights: true },
  subtractByKey: { matches: false, loneLefts: true, loneRights: false, recordOf: (key, left) => [key, left] },
} satisfies Partial<Record<Meeting, JoinKind>>;

export function meet(inputs: readonly Batches[], meeting: Meeting, memory: TaskMemory): Batches {
  if (meeting === 'intersection') return intersection(inputs, memory);
  if (meeting === 'groupByKey' || meeting === 'cogroup') {
    const newTable = (): Table => new GroupTable(inputs.length, meeting);
    return byKey({ heldCount: inputs.length, newTable }, inputs, memory);
  }
  const [left, right] = inputs;
  invariant(left && right, 'a join lacks its two inputs');
  return join(left, right, JOINS[meeting], memory);
}

/** A key's total has a bit for each input that it is in. */
async function* intersection(inputs: readonly Batches[], memory: TaskMemory): Batches {
  const addings = inputs.map((_, side) => ({
    create: () => 1 << side,
    add: (bits: number) => bits | (1 << side),
  }));
  const inAll = 2 ** inputs.length - 1;
  for await (const batch of totalByKey(inputs, addings, memory)) {
    yield batch.filter((pair) => asPair(pair)[1] === inAll).map((pair) => asPair(pair)[0]);
  }
}

class GroupTable extends Groups implements Table {
  constructor(
    inputCount: number,
    private readonly meeting: 'groupByKey' | 'cogroup',
  ) {
    super(inputCount);
  }

  *results(): Iterable<Placed> {
    const { keys } = this.index;
    const keyBytes = this.index.sizeBytes / keys.length;
    const sides = this.sides.map((side) => side.sorted(keys.length));
    const output = new PlacedBatcher();
    for (let entry = 0; entry < keys.length; entry++) {
      let sizeBytes = keyBytes;
      const groups = sides.map((side) => {
        const values = side.at(entry);
        sizeBytes += values.length * side.valueBytes;
        return values;
      });
      const record = [keys[entry], this.meeting === 'cogroup' ? groups : groups[0]];
      if (output.add(record, this.places[entry] as number, sizeBytes)) yield output.take();
    }
    yield output.take();
  }
}
