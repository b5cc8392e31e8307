import type { ChecksumType } from '../../protocol/hdfs/types.ts';
import { CRC_BYTES } from './checksums.ts';
import { CRC32, CRC32C } from './crc.ts';

// Polynomials over GF(2), reflected as CRCs are: the highest bit is the constant term.
const ONE = 1 << 31;
const X_TO_THE_8TH = ONE >>> 8;

/** Joins the CRCs of consecutive runs of bytes into the CRC of them all, without the bytes. */
export class CompositeCrc {
  readonly #polynomial: number;
  #crc = 0;
  /** Most runs are as long as the one before, so the factor for that length is kept. */
  #shift = { lengthBytes: 0, factor: ONE };

  constructor(type: ChecksumType) {
    this.#polynomial = (type === 'CHECKSUM_CRC32' ? CRC32 : CRC32C).polynomial;
  }

  add(crc: number, lengthBytes: number): void {
    if (lengthBytes !== this.#shift.lengthBytes) {
      this.#shift = { lengthBytes, factor: this.#factorFor(lengthBytes) };
    }
    this.#crc = this.#multiply(this.#crc, this.#shift.factor) ^ crc;
  }

  /** Big-endian. */
  toBytes(): Buffer {
    const bytes = Buffer.alloc(CRC_BYTES);
    bytes.writeInt32BE(this.#crc);
    return bytes;
  }

  /** Each further byte multiplies the CRC so far by x^8. */
  #factorFor(lengthBytes: number): number {
    let factor = ONE;
    let square = X_TO_THE_8TH;
    for (let left = lengthBytes; left > 0; left = Math.floor(left / 2)) {
      if (left % 2 === 1) factor = this.#multiply(factor, square);
      square = this.#multiply(square, square);
    }
    return factor;
  }

  #multiply(a: number, b: number): number {
    let product = 0;
    for (let terms = a, shifted = b; terms !== 0; terms <<= 1) {
      if (terms & ONE) product ^= shifted;
      shifted = (shifted >>> 1) ^ (shifted & 1 ? this.#polynomial : 0);
    }
    return product;
  }
}
