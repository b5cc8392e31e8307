import { expect, test } from 'vitest';
import { recoveredLength } from '../../../services/namenode/recovery/verdict.ts';

const block = { id: 1, generationStamp: 5, numBytes: 10 };
const replica =
  (state) =>
  (numBytes, generationStamp = 5) => ({ blockId: 1, state, numBytes, generationStamp });
const [open, crashed, final] = ['BEING_WRITTEN', 'WAITING_FOR_RECOVERY', 'FINALIZED'].map(replica);

// The pipeline is a, b and c. A node that is not listed has not answered.
test.each([
  ['the shortest of running nodes', { a: open(30), b: open(20), c: crashed(10) }, 20],
  ['the longest of crashed nodes', { a: crashed(0), b: crashed(20), c: crashed(10) }, 20],
  ['what an earlier attempt finalized', { a: final(8, 6), b: crashed(4) }, 8],
  ['not a replica with an old stamp', { a: open(5, 4), b: open(20) }, 20],
  ['not a replica that missed an append under the same stamp', { d: final(10), a: crashed(20) }, 20],
  ['undecided with only such a replica', { d: final(10) }, undefined],
  ['undecided while a silent node may have more than nothing', { a: crashed(0), b: undefined }, undefined],
  ['nothing once all have said so', { a: crashed(0), b: undefined, c: undefined }, 0],
])('the recovered length is %s', (_, answers, length) => {
  const findings = Object.entries(answers).map(([nodeUuid, replica]) => ({ nodeUuid, replica }));
  expect(recoveredLength(block, ['a', 'b', 'c'], findings, true)).toBe(length);
});

test('a node that may have lost power does not decide alone until the others have had their time', () => {
  const findings = [{ nodeUuid: 'a', replica: crashed(20) }];
  expect(recoveredLength(block, ['a', 'b'], findings, false)).toBeUndefined();
  expect(recoveredLength(block, ['a', 'b'], findings, true)).toBe(20);
  expect(recoveredLength(block, ['a'], findings, false)).toBe(20);
});
