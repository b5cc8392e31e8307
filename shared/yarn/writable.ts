// Hadoop's `Writable` encoding, which credentials and the MapReduce shuffle use in place of protobuf.
import type { Token } from '../protocol/security.ts';

const SMALLEST_ONE_BYTE_VALUE = -112;
/** The first byte of a longer number is one of these, less the count of bytes that follow. */
const MARKER = { positive: -112, negative: -120 } as const;

/** A vint or vlong. These are not protobuf's varints. */
export function encodeVint(value: number): Buffer {
  if (value >= SMALLEST_ONE_BYTE_VALUE && value <= 127) return Buffer.of(value);
  const digits: number[] = [];
  for (let left = value < 0 ? -value - 1 : value; left > 0; left = Math.floor(left / 256)) {
    digits.unshift(left % 256);
  }
  return Buffer.of((value < 0 ? MARKER.negative : MARKER.positive) - digits.length, ...digits);
}

/** Bytes or text, after their length. */
export function encodeSized(content: Buffer | string): Buffer {
  const bytes = Buffer.from(content);
  return Buffer.concat([encodeVint(bytes.length), bytes]);
}

export function encodeToken({ identifier, password, kind, service }: Token): Buffer {
  return Buffer.concat([identifier, password, kind, service].map(encodeSized));
}

export class WritableReader {
  #position = 0;

  constructor(private readonly source: Buffer) {}

  vint(): number {
    const first = this.#take(1).readInt8();
    if (first >= SMALLEST_ONE_BYTE_VALUE) return first;
    const negative = first < MARKER.negative;
    const digits = this.#take((negative ? MARKER.negative : MARKER.positive) - first);
    const magnitude = digits.reduce((sum, digit) => sum * 256 + digit, 0);
    return negative ? -magnitude - 1 : magnitude;
  }

  bytes(): Buffer {
    return this.#take(this.vint());
  }

  text(): string {
    return this.bytes().toString();
  }

  token(): Token {
    return { identifier: this.bytes(), password: this.bytes(), kind: this.text(), service: this.text() };
  }

  #take(count: number): Buffer {
    const left = this.source.length - this.#position;
    if (count < 0 || count > left) throw new Error(`Expected ${count} more bytes, but ${left} are left`);
    this.#position += count;
    return this.source.subarray(this.#position - count, this.#position);
  }
}
