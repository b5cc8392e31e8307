import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLines } from '../../../services/engine/executor/lines.ts';
import { splitsOf } from '../../../services/engine/rdd/text-input.ts';

async function linesBySplit(text: string, splitBytes: number, chunkBytes: number, maxLineBytes = 1e9) {
  const bytes = Buffer.from(text);
  const file = {
    length: bytes.length,
    read: async (position: number, length: number) => bytes.subarray(position, position + length),
    async *chunks(start = 0, end = bytes.length) {
      for (let at = start; at < end; at += chunkBytes)
        yield bytes.subarray(at, Math.min(at + chunkBytes, end));
    },
  };
  const result: string[][] = [];
  for (const { start, end } of splitsOf(
    { path: '/f', sizeBytes: bytes.length, blockSizeBytes: 1e9 },
    splitBytes,
  )) {
    const lines = [];
    for await (const batch of readLines(file, start, end, maxLineBytes)) lines.push(...batch);
    result.push(lines);
  }
  return result;
}

test.each([
  ['ab\r\ncd\r\n\r\nef\rg\nh', ['ab', 'cd', '', 'ef', 'g', 'h']],
  ['\ufeffé€\n\ufeff😀\n', ['é€', '\ufeff😀']],
  ['\ufeff\n', ['']],
  ['\ufeff', []],
  ['\r\r\n\n\r', ['', '', '', '']],
  ['', []],
])('%j has the same lines at every split size', async (text, expected) => {
  const sizes = Array.from({ length: Buffer.byteLength(text) + 1 }, (_, index) => index + 1);
  for (const splitBytes of sizes) {
    for (const chunkBytes of sizes) {
      expect((await linesBySplit(text, splitBytes, chunkBytes)).flat()).toEqual(expected);
    }
  }
});

test('a line that starts exactly where a split does belongs to the split before', async () => {
  expect(await linesBySplit('abc\ndef\nghi\n', 4, 64)).toEqual([['abc', 'def'], ['ghi'], []]);
});

test('lines that span many splits are read once', async () => {
  const line = fc.tuple(
    fc.integer({ min: 1, max: 6000 }),
    fc.constantFrom('x', 'é'),
    fc.constantFrom('\n', '\r', '\r\n'),
  );
  const sizes = fc.integer({ min: 100, max: 3000 });
  await fc.assert(
    fc.property(fc.array(line), sizes, sizes, async (shapes, splitBytes, chunkBytes) => {
      const lines = shapes.map(([length, letter]) => letter.repeat(length));
      const text = shapes.map(([, , ending], index) => lines[index] + ending).join('');
      expect((await linesBySplit(text, splitBytes, chunkBytes)).flat()).toEqual(lines);
    }),
    { seed: 1 },
  );
});

test('a CRLF is one line break however far it is from the edge of a split', async () => {
  for (let length = 2040; length < 2056; length++) {
    const long = 'x'.repeat(length);
    expect((await linesBySplit(`${long}\r\nend`, 1024, 4096)).flat()).toEqual([long, 'end']);
  }
});

test.each([
  { sizeBytes: 300, goalBytes: 1000, ends: [100, 200, 300] },
  { sizeBytes: 210, goalBytes: 1000, ends: [100, 210] },
  { sizeBytes: 211, goalBytes: 1000, ends: [100, 200, 211] },
  { sizeBytes: 5, goalBytes: 2, ends: [2, 4, 5] },
  { sizeBytes: 2, goalBytes: 0, ends: [1, 2] },
  { sizeBytes: 0, goalBytes: 0, ends: [] },
])(
  '$sizeBytes bytes in blocks of 100, with a goal of $goalBytes, split at $ends',
  ({ sizeBytes, goalBytes, ends }) => {
    expect(splitsOf({ path: '/f', sizeBytes, blockSizeBytes: 100 }, goalBytes).map(({ end }) => end)).toEqual(
      ends,
    );
  },
);

test('a line may be as long as the limit and no longer, however the file is split', async () => {
  const long = 'x'.repeat(5000);
  for (const splitBytes of [700, 5002, 5003, 20_000]) {
    for (const tail of ['', '\n', '\r\nz']) {
      const text = `a\n${long}${tail}`;
      expect((await linesBySplit(text, splitBytes, 512, 5000)).flat().slice(0, 2)).toEqual(['a', long]);
      await expect(linesBySplit(text, splitBytes, 512, 4999)).rejects.toThrow('A line is longer than');
      await expect(linesBySplit(text, splitBytes, 512, 1024)).rejects.toThrow('longer than 1 KB');
    }
  }
});
