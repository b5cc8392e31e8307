import { digest } from '../util/digest.ts';
import type { Random } from './host.ts';

/** A stream that depends on its name alone, so that drawing from one never shifts another. It is sfc32. */
export function seededRandom(name: string): Random {
  const seed = digest('sha256', name);
  let a = seed.readInt32BE(0);
  let b = seed.readInt32BE(4);
  let c = seed.readInt32BE(8);
  let counter = seed.readInt32BE(12);

  const next = (): number => {
    const result = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + result) | 0;
    return result >>> 0;
  };

  return {
    fraction: () => next() / 2 ** 32,
    bytes(count) {
      const bytes = Buffer.allocUnsafe(count);
      for (let index = 0; index < count; index++) bytes[index] = next();
      return bytes;
    },
  };
}
