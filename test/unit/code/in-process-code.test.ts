import { expect, test } from 'vitest';
import { InProcessCode } from '../../../services/engine/in-process-code.ts';

const plan = () => ({ steps: [{ fn: (x) => x + 1 }], data: [['function', 0], new Map([[1n, undefined]])] });

test('data is copied and functions are shared', async () => {
  const [code, original] = [new InProcessCode(), plan()];
  const copy = await code.unpack(code.pack(original));
  expect(copy).toEqual(original);
  expect(copy.data[1]).not.toBe(original.data[1]);
});

test('two runs give the same bytes', () => {
  expect(new InProcessCode().pack(plan())).toEqual(new InProcessCode().pack(plan()));
});
