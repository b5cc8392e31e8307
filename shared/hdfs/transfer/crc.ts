const SLICES = 16;

/** A reflected 32-bit CRC, by slicing-by-16: sixteen table look-ups take in sixteen bytes at once. */
export class Crc {
  /** Entry `256 * n + b` is the effect of byte `b` followed by `n` zero bytes. */
  readonly #table = new Int32Array(SLICES * 256);

  constructor(readonly polynomial: number) {
    let index = 0;
    for (; index < 256; index++) {
      let state = index;
      for (let bit = 0; bit < 8; bit++) state = (state >>> 1) ^ (state & 1 ? polynomial : 0);
      this.#table[index] = state;
    }
    for (; index < this.#table.length; index++) {
      const shorter = entry(this.#table, 0, index - 256);
      this.#table[index] = (shorter >>> 8) ^ entry(this.#table, 0, shorter & 0xff);
    }
  }

  /** Given the CRC of some bytes (0 for none), that of those bytes and these. CRCs are signed here. */
  extend(crc: number, bytes: DataView, start: number, end: number): number {
    const table = this.#table;
    let state = ~crc;
    let at = start;
    for (; at + SLICES <= end; at += SLICES) {
      state =
        wordEffect(table, 12, bytes.getInt32(at, true) ^ state) ^
        wordEffect(table, 8, bytes.getInt32(at + 4, true)) ^
        wordEffect(table, 4, bytes.getInt32(at + 8, true)) ^
        wordEffect(table, 0, bytes.getInt32(at + 12, true));
    }
    for (; at < end; at++) state = (state >>> 8) ^ entry(table, 0, (state ^ bytes.getUint8(at)) & 0xff);
    return ~state;
  }
}

function wordEffect(table: Int32Array, bytesAfter: number, word: number): number {
  return (
    entry(table, bytesAfter + 3, word & 0xff) ^
    entry(table, bytesAfter + 2, (word >>> 8) & 0xff) ^
    entry(table, bytesAfter + 1, (word >>> 16) & 0xff) ^
    entry(table, bytesAfter, word >>> 24)
  );
}

function entry(table: Int32Array, bytesAfter: number, byte: number): number {
  return table[256 * bytesAfter + byte] as number;
}

export const CRC32 = new Crc(0xedb88320);
export const CRC32C = new Crc(0x82f63b78);

export function viewOf(bytes: Buffer): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
