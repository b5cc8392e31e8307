import * as fc from 'fast-check';
import { Message } from '../../../shared/protocol/schema.ts';

/** As big-endian lengths or as varints: too long, negative, or without an end. */
const HUGE_NUMBERS = ['7fffffff', 'ffffffff', '80000000', 'ffffffff07', 'ffffffffffffffffffff01'];

const junk = fc.oneof(
  fc.uint8Array({ minLength: 1, maxLength: 8 }).map((bytes) => Buffer.from(bytes)),
  fc.constantFrom(...HUGE_NUMBERS).map((hex) => Buffer.from(hex, 'hex')),
);

/** One way to spoil a message. Half of them aim at its start, where the lengths are. */
export const damages = fc.record({
  kind: fc.constantFrom('overwrite', 'overwrite', 'insert', 'remove', 'cut'),
  position: fc.oneof(fc.nat(16), fc.noBias(fc.nat())),
  junk,
});

export function damaged(bytes: Buffer, { kind, position, junk }) {
  const at = position % Math.max(bytes.length, 1);
  const [head, tail] = [bytes.subarray(0, at), bytes.subarray(at)];
  const rest = {
    overwrite: [junk, tail.subarray(junk.length)],
    insert: [junk, tail],
    remove: [tail.subarray(junk.length)],
    cut: [],
  };
  return Buffer.concat([head, ...rest[kind]]);
}

const numbers = fc.constantFrom(0, 1, 2, 3, 511, 1024, 2 ** 20, 2 ** 31 - 1, -1, -(2 ** 31));
const longs = fc.oneof(numbers, fc.constantFrom(2 ** 53, 2 ** 63));

/** Values that fit a schema, whether they make sense or not. */
export function valuesOf(type, strings: fc.Arbitrary<string>) {
  if (type instanceof Message) {
    const fields = type.fields.map((field) => [field.name, fieldValues(field, strings)]);
    return fc.record(Object.fromEntries(fields));
  }
  if (type.values) return fc.constantFrom(...Object.keys(type.values));
  if (type.typeName === 'string') return strings;
  if (type.typeName === 'bytes') return strings.map((text) => Buffer.from(text));
  if (type.typeName === 'bool') return fc.boolean();
  return type.typeName.endsWith('64') ? longs : numbers;
}

function fieldValues({ label, type }, strings) {
  const values = valuesOf(type, strings);
  if (label === 'repeated') return fc.array(values, { maxLength: 3 });
  return label === 'required' ? values : fc.option(values, { nil: undefined });
}
