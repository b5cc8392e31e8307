import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeRecords, encodeRecords, gather, inBatches } from '../../../services/engine/records/codec.ts';
import { KeyIndex } from '../../../services/engine/records/key-index.ts';
import { hashKey, sameKey } from '../../../services/engine/records/keys.ts';
import { compareKeys } from '../../../services/engine/records/order.ts';
import { partitionFunction, rangeBounds } from '../../../services/engine/shuffle/partitioner.ts';

const roundTrip = (records: unknown[]) => gather(decodeRecords([encodeRecords(records)]));
/** Enough of one shape to be encoded by column. */
const column = (value: unknown) => Array.from({ length: 20 }, () => value);

describe('records', () => {
  test.each([
    ['negative zero', -0],
    ['NaN and the infinities', [Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY]],
    ['half an emoji', '😀'.split('')],
    ['undefined beside null', { a: undefined, b: null, c: [undefined] }],
    ['bigints of any size', [0n, -1n, 2n ** 63n, 2n ** 64n, -(2n ** 200n)]],
    ['large whole numbers', [2 ** 32, 2 ** 53, -(2 ** 53), 2 ** 64]],
    [
      'bytes of each class',
      [Buffer.from('ab'), Uint8Array.of(1), Float64Array.of(-0, 1.5), BigInt64Array.of(-1n)],
    ],
    ['half-precision numbers', Float16Array.of(-0, 0.1, 65504, Number.NaN)],
    ['a view of a larger array', Int32Array.of(1, 2, 3, 4).subarray(1, 3)],
    ['dates', [new Date(0), new Date(-1), new Date(8.64e15), new Date(-8.64e15 + 1)]],
    ['a pattern', /a+\//giu],
    ['the result of a match', /(?<digit>\d)(x)?/.exec('a1')],
    ['a hole that a name makes up for', Object.assign(new Array(1), { name: 1 })],
    ['a property named __proto__', JSON.parse('{"__proto__": {"a": 1}, "constructor": 2, "7": 3}')],
    ['awkward property names', JSON.parse('{"__proto__": 1, "constructor": 2, "toJSON": 3, "\\ud800": 4}')],
    ['a Map keyed by objects', new Map([[{ a: -0 }, new Set(['\udc00'])]])],
    ['a string that starts with a byte order mark', ['\ufeffa', `\ufeff${'a'.repeat(500)}`]],
  ])('keep %s', async (_, value) => {
    assert.deepEqual(await roundTrip([value]), [value]);
    assert.deepEqual(await roundTrip(column(value)), column(value));
  });

  test('keep any mix of supported values', async () => {
    const text = fc.oneof(
      fc.string(),
      fc.string({ unit: fc.nat(0xffff).map((code) => String.fromCharCode(code)) }),
    );
    const value = fc.anything({
      key: text,
      values: [
        text,
        fc.double(),
        fc.maxSafeInteger(),
        fc.date({ noInvalidDate: true }),
        fc.constantFrom(null, undefined, true),
      ],
      withBigInt: true,
      withMap: true,
      withSet: true,
      withNullPrototype: true,
      withSparseArray: true,
      withTypedArray: true,
    });
    await fc.assert(
      fc.property(fc.array(value), async (records) => assert.deepEqual(await roundTrip(records), records)),
      { seed: 1, numRuns: 300 },
    );
  });

  test('of one shape are kept, also with a stranger among them', async () => {
    const leaves: fc.Arbitrary<unknown>[] = [
      fc.nat(255),
      fc.integer(),
      fc.double(),
      fc.string({ maxLength: 30, size: 'max' }),
      fc.string({ maxLength: 30, size: 'max', unit: fc.nat(0x1ff).map((code) => String.fromCharCode(code)) }),
      fc.string({ unit: fc.constantFrom('\ud83d', '\ude00', 'é') }),
      fc.constantFrom(null, undefined, -0, 0),
    ];
    const shapeOf = (depth: number): fc.Arbitrary<fc.Arbitrary<unknown>> => {
      if (depth === 0) return fc.constantFrom(...leaves);
      const inner = shapeOf(depth - 1);
      return fc.oneof(
        inner,
        fc.array(inner, { maxLength: 3 }).map((items) => fc.tuple(...items)),
        inner.map((item) => fc.array(item, { maxLength: 4 })),
        fc.tuple(inner, inner).map(([a, b]) => fc.record({ b, a }, { noNullPrototype: true })),
        inner.map((a) => fc.record({ a, b: a }, { requiredKeys: ['a'] })),
      );
    };
    const batches = shapeOf(4).chain((shape) =>
      fc.array(fc.oneof({ arbitrary: shape, weight: 60 }, fc.anything()), { minLength: 8 }),
    );
    await fc.assert(
      fc.property(batches, async (records) => assert.deepEqual(await roundTrip(records), records)),
      { seed: 1, numRuns: 300 },
    );
  });

  test('keep the order of their properties', async () => {
    const records = [...column({ a: 1, b: 2 }), { b: 2, a: 1 }];
    expect(JSON.stringify(await roundTrip(records))).toBe(JSON.stringify(records));
  });

  test('that are large come in short batches', () => {
    const batches = [...inBatches(column('x'.repeat(300_000)))];
    expect(batches.map(({ length }) => length)).toEqual([4, 4, 4, 4, 4]);
  });

  test('of many shapes are read back from chunks cut anywhere', async () => {
    const records = Array.from({ length: 10_000 }, (_, index) => ({ [`field${index % 300}`]: { index } }));
    const bytes = encodeRecords(records);
    const chunks = Array.from({ length: Math.ceil(bytes.length / 7) }, (_, at) =>
      bytes.subarray(at * 7, at * 7 + 7),
    );
    assert.deepEqual(await gather(decodeRecords(chunks)), records);
    await expect(gather(decodeRecords([bytes.subarray(0, -1)]))).rejects.toThrow('middle of a batch');
  });

  const cycle: unknown[] = [];
  cycle.push(cycle);
  const family = { children: [] as unknown[] };
  for (let child = 0; child < 2000; child++) family.children.push({ parent: family });
  test.each([
    ['type Point', new (class Point {})()],
    ['type Day', new (class Day extends Date {})()],
    ['type Row', new (class Row extends Array {})()],
    ['type Promise', Promise.resolve(1)],
    ['type Error', new Error('x')],
    ['type function', () => 1],
    ['type symbol', Symbol('x')],
    ['contains itself', cycle],
    ['contains itself', family],
  ])('that would change are refused: %s', (reason, value) => {
    expect(() => encodeRecords([{ nested: [value] }])).toThrow(reason);
    expect(() => encodeRecords(column(value))).toThrow(reason);
  });
});

describe('keys', () => {
  const distinctKeys = () => [
    ...[1, '1', 1n, [1], ['1'], [1n], [[1]], [], {}, { 1: 1 }, new Date(1), new Date(2), Buffer.of(1)],
    ...[null, 'null', undefined, [null], [undefined], Number.NaN, ['a', 'b'], ['a,b'], ['a', 1], { a: 1 }],
    ...[new Set([1]), new Map([[1, 1]]), new Set([[1, 1]]), true, 'true', 1.5],
    ...[
      { a: undefined },
      { b: undefined },
      { a: 1, b: 1 },
      new Set([[1], [1]]),
      new Set([[1], [2]]),
      /a/,
      /a/g,
    ],
  ];

  test('are equal by value, and by nothing looser', () => {
    const index = new KeyIndex();
    index.enter(distinctKeys());
    for (const [entry, key] of distinctKeys().entries()) {
      expect(index.find([key])[0]).toBe(entry);
      expect(distinctKeys().flatMap((other, at) => (sameKey(key, other) ? [at] : []))).toEqual([entry]);
    }
  });

  test.each([
    [
      { a: 1, b: [2] },
      { b: [2], a: 1 },
    ],
    [new Set([1, 2]), new Set([2, 1])],
    [Buffer.of(1, 2), Uint8Array.of(1, 2)],
    [0, -0],
    [[0], [-0]],
    [[Number.NaN], [Buffer.alloc(8, 0xff).readDoubleLE()]],
    [
      new Map([
        [[1], 2],
        [[3], 4],
      ]),
      new Map([
        [[3], 4],
        [[1], 2],
      ]),
    ],
  ])('%o and %o are one key', (a, b) => {
    const index = new KeyIndex();
    expect([...index.enter([a, b]), hashKey(b)]).toEqual([0, 0, hashKey(a)]);
  });

  test('hash as on the JVM', () => {
    expect(['hello', 'polygenelubricants', '', -7].map(hashKey)).toEqual([99162322, -(2 ** 31), 0, -7]);
    expect([-7, 7].map(partitionFunction({ kind: 'hash', partitionCount: 3 }))).toEqual([2, 1]);
  });

  test.each([
    [[Number.NEGATIVE_INFINITY, 2, 3n, 10, Number.POSITIVE_INFINITY, Number.NaN]],
    [['', 'B', 'a', 'é']],
    [[[1], [1, 'a'], [1, 'b'], [2]]],
    [[new Date(-1), new Date(5)]],
    [[false, true]],
  ])('sort as %o', (ordered) => {
    expect(ordered.toReversed().sort(compareKeys)).toEqual(ordered);
  });

  test('of different types have no order', () => {
    expect(() => compareKeys(1, '1')).toThrow('number and string have no order');
    expect(() => compareKeys({}, {})).toThrow('Object and Object have no order');
  });

  test('are cut into ranges by how many records they stand for', () => {
    const samples = [
      { recordCount: 4, keys: [1, 2, 3, 4] },
      { recordCount: 0, keys: [] },
      { recordCount: 400, keys: [40, 10, 30, 20] },
    ];
    expect(rangeBounds(samples, 2)).toEqual([20]);
    expect(rangeBounds([{ recordCount: 4, keys: [7, 7, 7, 7] }], 4)).toEqual([7]);
    expect(rangeBounds([{ recordCount: 2, keys: [1, 2] }], 5)).toEqual([1]);
  });
});
