// Hadoop's TFile, as far as aggregated logs use it: records in the order of their writing.
//
//   MAGIC, blocks of records, named blocks that index them, a table of the named blocks, a trailer
//
// A record is a counted key, then its value in counted chunks. Each count but the last is negative.

export const MAGIC = Buffer.from('d111d36891b5d7b639df414092bae150', 'hex');
/** 1.0 */
export const VERSION = Buffer.of(0, 1, 0, 0);
/** Where the table starts, VERSION and MAGIC. */
export const TRAILER_BYTES = 8 + VERSION.length + MAGIC.length;
/** The named block that says where the blocks of records are. */
export const BLOCK_LIST = 'data:BCFile.index';

const SMALLEST_ONE_BYTE_VALUE = -32;
/** In these forms the first byte is `zero` plus the number's top bits, which lie in [-span, span). */
const SHORT_FORMS = [
  { moreBytes: 1, zero: -52, span: 20 },
  { moreBytes: 2, zero: -88, span: 16 },
  { moreBytes: 3, zero: -112, span: 8 },
] as const;
/** In longer ones it is this plus the count of bytes that follow. */
const LONG_FORM = -129;

/** TFile has a variable-length encoding of its own. It is neither Writable's nor protobuf's. */
export function encodeNumber(value: number): Buffer {
  if (value >= SMALLEST_ONE_BYTE_VALUE && value < 128) return Buffer.of(value);
  const digits = Buffer.alloc(8);
  digits.writeBigInt64BE(BigInt(value));
  for (const { moreBytes, zero, span } of SHORT_FORMS) {
    const top = Math.floor(value / 256 ** moreBytes);
    if (top >= -span && top < span) return Buffer.of(zero + top, ...digits.subarray(-moreBytes));
  }
  let count = 4;
  while (BigInt.asIntN(8 * count, BigInt(value)) !== BigInt(value)) count++;
  return Buffer.of(LONG_FORM + count, ...digits.subarray(-count));
}

export async function readNumber(input: { bytes(count: number): Promise<Buffer> }): Promise<number> {
  const first = (await input.bytes(1)).readInt8();
  if (first >= SMALLEST_ONE_BYTE_VALUE) return first;
  const form = SHORT_FORMS.find(({ zero, span }) => first >= zero - span);
  const digits = await input.bytes(form ? form.moreBytes : first - LONG_FORM);
  const signExtension = digits.readInt8() < 0 ? -1 : 0;
  return digits.reduce((sum, digit) => sum * 256 + digit, form ? first - form.zero : signExtension);
}
