// Brings together the values that one or more inputs have for each key: groups, joins and set operations.
import type { Batches, Meeting } from '../plan.ts';
import { inBatches } from '../records/codec.ts';
import { asPair, KeyTable } from '../records/keys.ts';

type Group = readonly [key: unknown, valuesByInput: unknown[][]];

const NO_PARTNER = [undefined];

export async function* meet(inputs: readonly Batches[], meeting: Meeting): Batches {
  const byKey = new KeyTable<Group>();
  const groups: Group[] = [];
  for (const [side, input] of inputs.entries()) {
    for await (const batch of input) {
      for (const record of batch) {
        const [key, value] = asPair(record);
        let group = byKey.get(key);
        if (!group) {
          group = [key, inputs.map(() => [])];
          byKey.set(key, group);
          groups.push(group);
        }
        group[1][side]?.push(value);
      }
    }
  }
  yield* inBatches(recordsOf(groups, meeting));
}

function* recordsOf(groups: readonly Group[], meeting: Meeting): Iterable<unknown> {
  const keepsLeft = meeting === 'leftOuterJoin' || meeting === 'fullOuterJoin';
  const keepsRight = meeting === 'rightOuterJoin' || meeting === 'fullOuterJoin';
  for (const group of groups) {
    const [key, [left = [], right = []]] = group;
    switch (meeting) {
      case 'groupByKey':
        yield [key, left];
        break;
      case 'cogroup':
        yield group;
        break;
      case 'subtractByKey':
        if (right.length === 0) for (const value of left) yield [key, value];
        break;
      case 'intersection':
        if (left.length > 0 && right.length > 0) yield key;
        break;
      default:
        for (const a of left.length === 0 && keepsRight ? NO_PARTNER : left) {
          for (const b of right.length === 0 && keepsLeft ? NO_PARTNER : right) yield [key, [a, b]];
        }
    }
  }
}
