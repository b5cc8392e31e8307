// The deterministic part of node:crypto. Services may not import that module, since it also has randomness.
import { createHash, createHmac, createSecretKey, timingSafeEqual } from 'node:crypto';

export function digest(algorithm: 'md5' | 'sha256', ...parts: readonly (Uint8Array | string)[]): Buffer {
  const hash = createHash(algorithm);
  for (const part of parts) hash.update(part);
  return hash.digest();
}

export function hmacSha1(key: Uint8Array, data: Uint8Array | string): Buffer {
  return createHmac('sha1', key).update(data).digest();
}

/** `hmacSha1` for a key that signs many messages. */
export function hmacSha1Signer(key: Uint8Array): (data: Uint8Array) => Buffer {
  const imported = createSecretKey(key);
  // By way of text, the result lands in Node's pool. A native buffer of its own is costly to collect.
  return (data) => Buffer.from(createHmac('sha1', imported).update(data).digest('binary'), 'binary');
}

/** Takes as long for a near miss as for a wild one. */
export function secretsMatch(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && timingSafeEqual(a, b);
}
