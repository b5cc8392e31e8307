import { buffer } from 'node:stream/consumers';
import { callbackify } from 'node:util';
import avro, { type Schema, type Type, type types } from 'avsc';
import snappy from 'snappyjs';
import { bunzip2, through, unzstd } from '../../../../shared/formats/codecs.ts';
import { type Content, joined } from '../content.ts';
import { formatDouble, formatFloat } from './java-numbers.ts';

const SNAPPY_CRC_BYTES = 4;

/** A number would lose the last digits of a large long. */
const exactLong = avro.types.LongType.__with({
  fromBuffer: (bytes: Buffer) => bytes.readBigInt64LE(),
  toBuffer: (value: bigint) => Buffer.from(BigInt64Array.of(value).buffer),
  fromJSON: BigInt,
  toJSON: Number,
  isValid: (value: unknown) => typeof value === 'bigint',
  compare: (a: bigint, b: bigint) => Math.sign(Number(a - b)),
});

const CODECS = {
  ...avro.streams.BlockDecoder.defaultCodecs(),
  snappy: callbackify(async (block: Buffer) => snappy.uncompress(block.subarray(0, -SNAPPY_CRC_BYTES))),
  bzip2: callbackify((block: Buffer) => buffer(bunzip2(joined([block])))),
  zstandard: callbackify((block: Buffer) => buffer(unzstd(joined([block])))),
};

/** A line for each record, in Avro's JSON encoding. */
export async function* avroAsJson(content: Content): Content {
  let type: Type | undefined;
  const parseHook = (schema: Schema): Type => {
    const typeHook = (inner: Schema): Type | undefined =>
      inner === 'long' || (inner as { type?: unknown }).type === 'long' ? exactLong : undefined;
    type = avro.Type.forSchema(schema, { wrapUnions: true, typeHook });
    return type;
  };
  // Undecoded, because a stream cannot carry a record that is null.
  const decoder = new avro.streams.BlockDecoder({ parseHook, codecs: CODECS, noDecode: true });
  for await (const record of through(content, decoder)) {
    if (type) yield Buffer.from(`${toJson(type, type.fromBuffer(record))}\n`);
  }
}

function toJson(type: Type, value: unknown): string {
  const object = (members: readonly (readonly [string, Type, unknown])[]): string =>
    `{${members.map(([name, inner, member]) => `${JSON.stringify(name)}:${toJson(inner, member)}`)}}`;
  if (value === null) return 'null';
  const entries = Object.entries(typeof value === 'object' && !Buffer.isBuffer(value) ? value : {});
  switch (type.typeName) {
    case 'record':
    case 'error':
      return object(
        (type as types.RecordType).fields.map((field, index) => [
          field.name,
          field.type,
          entries[index]?.[1],
        ]),
      );
    case 'map':
      return object(
        entries.map(([key, member]) => [key, (type as types.MapType).valuesType as Type, member]),
      );
    case 'union:wrapped': {
      const { types: branches } = type as types.WrappedUnionType;
      const branchOf = (name: string): Type => branches.find(({ branchName }) => branchName === name) ?? type;
      return object(entries.map(([name, member]) => [name, branchOf(name), member]));
    }
    case 'array':
      return `[${entries.map(([, item]) => toJson((type as types.ArrayType).itemsType, item))}]`;
    case 'float':
    case 'double':
      if (!Number.isFinite(value)) return `"${value}"`;
      return (type.typeName === 'float' ? formatFloat : formatDouble)(value as number);
    default:
      if (typeof value === 'bigint') return `${value}`;
      return JSON.stringify(Buffer.isBuffer(value) ? value.toString('latin1') : value);
  }
}
