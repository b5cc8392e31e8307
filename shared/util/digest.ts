// The deterministic part of node:crypto. Services may not import that module, since it also has randomness.
import { createHash, createHmac, timingSafeEqual } from 'node:crypto';

export function digest(algorithm: 'md5' | 'sha256', ...parts: readonly (Uint8Array | string)[]): Buffer {
  const hash = createHash(algorithm);
  for (const part of parts) hash.update(part);
  return hash.digest();
}

export function hmacSha1(key: Uint8Array, data: Uint8Array | string): Buffer {
  return createHmac('sha1', key).update(data).digest();
}

/** Takes as long for a near miss as for a wild one. */
export function secretsMatch(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && timingSafeEqual(a, b);
}
