import * as fc from 'fast-check';
import protobuf from 'protobufjs';
import { expect, test } from 'vitest';
import * as s from '../../../shared/protocol/schema.ts';

const Inner = s.message('Inner', { name: s.required(1, s.string) });
const Outer = s.message('Outer', {
  id: s.required(1, s.uint64),
  offset: s.defaulted(2, s.sint64, -1),
  flags: s.packed(3, s.uint32),
  children: s.repeated(20, Inner),
});

// The same schema, for a codec that is not ours.
const reference = protobuf
  .parse(`syntax = "proto2";
    message Inner { required string name = 1; }
    message Outer {
      required int64 id = 1; optional sint64 offset = 2; repeated uint32 flags = 3 [packed = true];
      repeated Inner children = 20; optional string unknown = 30;
    }`)
  .root.lookupType('Outer');

test('messages have the bytes that a reference codec gives them', async () => {
  const outer = fc.record({
    id: fc.maxSafeInteger(),
    offset: fc.maxSafeInteger(),
    flags: fc.array(fc.nat()),
    children: fc.array(fc.record({ name: fc.string({ unit: 'grapheme', maxLength: 200 }) })),
  });
  const agrees = fc.property(outer, (value) => {
    expect(Outer.encode(value)).toEqual(reference.encode(value).finish());
    expect(Outer.decode(reference.encode({ ...value, unknown: 'skipped' }).finish())).toEqual(value);
  });
  await fc.assert(agrees, { seed: 1 });
});

test.each([
  [-1, '08ffffffffffffffffff01'],
  [s.LONG_MAX, '08ffffffffffffffff7f'],
  [0, '0800'],
])('the Java long %d travels as %s', (id, hex) => {
  expect(Outer.encode({ id }).toString('hex')).toBe(hex);
  expect(Outer.decode(Buffer.from(hex, 'hex'))).toEqual({ id, offset: -1, flags: [], children: [] });
});

test('a missing required field is named, in both directions', () => {
  expect(() => Outer.encode({})).toThrow('Outer lacks its required field id');
  expect(() => Outer.decode(Buffer.alloc(0))).toThrow('Outer lacks its required field id');
});
