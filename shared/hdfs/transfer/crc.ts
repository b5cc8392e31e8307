const SLICES = 16;

/** A reflected 32-bit CRC. Its values are signed here. */
export type Crc = Readonly<{
  polynomial: number;
  /** Given the CRC of some bytes (0 for none), that of those bytes and these. */
  extend(crc: number, bytes: DataView, start: number, end: number): number;
}>;

/**
 * Slicing-by-16: sixteen table look-ups take in sixteen bytes at once. This is a closure and no class because
 * V8 then compiles the table's address and length into the loop.
 */
function crcOf(polynomial: number): Crc {
  const table = sliceTable(polynomial);

  const wordEffect = (firstEntry: number, word: number): number =>
    (table[firstEntry + 768 + (word & 0xff)] as number) ^
    (table[firstEntry + 512 + ((word >>> 8) & 0xff)] as number) ^
    (table[firstEntry + 256 + ((word >>> 16) & 0xff)] as number) ^
    (table[firstEntry + (word >>> 24)] as number);

  return {
    polynomial,
    extend(crc, bytes, start, end) {
      let state = ~crc;
      let at = start;
      for (; at + 16 <= end; at += 16) {
        // The word that depends on the last round comes last, so that the others need not wait for it.
        state =
          wordEffect(0, bytes.getInt32(at + 12, true)) ^
          wordEffect(4 * 256, bytes.getInt32(at + 8, true)) ^
          wordEffect(8 * 256, bytes.getInt32(at + 4, true)) ^
          wordEffect(12 * 256, bytes.getInt32(at, true) ^ state);
      }
      for (; at < end; at++) state = (state >>> 8) ^ (table[(state ^ bytes.getUint8(at)) & 0xff] as number);
      return ~state;
    },
  };
}

/** Entry `256 * n + b` is the effect of byte `b` followed by `n` zero bytes. */
function sliceTable(polynomial: number): Int32Array {
  const table = new Int32Array(SLICES * 256);
  for (let index = 0; index < table.length; index++) {
    let state = index < 256 ? index : (table[index - 256] as number);
    for (let bit = 0; bit < 8; bit++) state = (state >>> 1) ^ (state & 1 ? polynomial : 0);
    table[index] = state;
  }
  return table;
}

export const CRC32 = crcOf(0xedb88320);
export const CRC32C = crcOf(0x82f63b78);

export function viewOf(bytes: Buffer): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
