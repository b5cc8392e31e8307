import { createHash } from 'node:crypto';

/** Bytes without a pattern, the same for the same seed. */
export function noise(length: number, seed = ''): Buffer {
  return createHash('shake128', { outputLength: length }).update(seed).digest();
}
