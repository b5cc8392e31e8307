import type { Long, Reader, Writer } from 'protobufjs/minimal.js';

export const WireType = { varint: 0, fixed64: 1, delimited: 2, fixed32: 5 } as const;

/** How one protobuf value is read and written. `In` is what a writer may pass, `Out` what a reader gets. */
export interface ValueType<Out, In = Out> {
  /** A scalar's protobuf name, or the full name of a message or an enum. */
  readonly typeName: string;
  readonly wireType: number;
  read(reader: Reader): Out;
  write(writer: Writer, value: In): void;
}

function scalar<T>(
  typeName: string,
  wireType: number,
  read: (reader: Reader) => T,
  write: (writer: Writer, value: T) => void,
): ValueType<T> {
  return { typeName, wireType, read, write };
}

const { varint, fixed32: four, fixed64: eight, delimited } = WireType;

// biome-ignore-start format: a table
export const bool = scalar(
  'bool',
  varint,
  (r) => r.bool(),
  (w, v) => w.bool(v),
);
export const int32 = scalar(
  'int32',
  varint,
  (r) => r.int32(),
  (w, v) => w.int32(v),
);
export const uint32 = scalar(
  'uint32',
  varint,
  (r) => r.uint32(),
  (w, v) => w.uint32(v),
);
export const sint32 = scalar(
  'sint32',
  varint,
  (r) => r.sint32(),
  (w, v) => w.sint32(v),
);
export const fixed32 = scalar(
  'fixed32',
  four,
  (r) => r.fixed32(),
  (w, v) => w.fixed32(v),
);
export const sfixed32 = scalar(
  'sfixed32',
  four,
  (r) => r.sfixed32(),
  (w, v) => w.sfixed32(v),
);
export const float = scalar(
  'float',
  four,
  (r) => r.float(),
  (w, v) => w.float(v),
);
export const double = scalar(
  'double',
  eight,
  (r) => r.double(),
  (w, v) => w.double(v),
);
export const string = scalar(
  'string',
  delimited,
  (r) => r.string(),
  (w, v) => w.string(v),
);
/** A decoded value is a view of the message's bytes: copy it before keeping it for long. */
export const bytes = scalar(
  'bytes',
  delimited,
  (r) => r.bytes() as Buffer,
  (w, v) => w.bytes(v),
);

// Hadoop puts Java longs in all of these, so even `uint64` is signed: -1 travels as 2^64 - 1.
export const int64 = scalar(
  'int64',
  varint,
  (r) => toNumber(r.int64()),
  (w, v) => w.int64(toLong(v)),
);
export const uint64 = { ...int64, typeName: 'uint64' };
export const sint64 = scalar(
  'sint64',
  varint,
  (r) => toNumber(r.sint64()),
  (w, v) => w.sint64(toLong(v)),
);
export const sfixed64 = scalar(
  'sfixed64',
  eight,
  (r) => toNumber(r.sfixed64()),
  (w, v) => w.sfixed64(toLong(v)),
);

/** For the few longs that must stay exact beyond 2^53. */
export const exactInt64 = scalar(
  'int64',
  varint,
  (r) => toBigInt(r.int64()),
  (w, v) => w.int64(fromBigInt(v)),
);
export const exactUint64 = { ...exactInt64, typeName: 'uint64' };
// biome-ignore-end format: a table

/** What Java's `Long.MAX_VALUE` reads as, and how to write it. */
export const LONG_MAX = 2 ** 63;

function toNumber({ low, high }: Long): number {
  // The first branch keeps small values small integers, which V8 stores without boxing.
  return high === 0 ? low >>> 0 : high * 2 ** 32 + (low >>> 0);
}

function toLong(value: number): number | Long {
  return value < LONG_MAX ? value : fromBigInt(2n ** 63n - 1n);
}

function toBigInt({ low, high }: Long): bigint {
  return (BigInt(high) << 32n) | BigInt(low >>> 0);
}

function fromBigInt(value: bigint): Long {
  return {
    low: Number(BigInt.asIntN(32, value)),
    high: Number(BigInt.asIntN(32, value >> 32n)),
    unsigned: false,
  };
}
