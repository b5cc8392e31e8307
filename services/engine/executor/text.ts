// From a file's bytes to strings. Text is UTF-8, and as in Spark a byte that isn't becomes U+FFFD.
import { formatBytes } from '../../../shared/util/sizes.ts';

const BYTE_ORDER_MARK = '\ufeff';

/** No UTF-8 text starts like this, and all that followed would be garbage. */
const REFUSED_STARTS = [
  [/^(fffe|feff|0000feff)/, 'It is in UTF-16 or UTF-32. Convert it to UTF-8, as with iconv.'],
  [/^1f8b/, 'It is compressed with gzip, so its name must end in .gz.'],
  [/^28b52ffd/, 'It is compressed with Zstandard, so its name must end in .zst.'],
] as const;

export function decodeFileStart(bytes: Buffer): string {
  const start = bytes.toString('hex', 0, 4);
  for (const [pattern, reason] of REFUSED_STARTS) if (pattern.test(start)) throw new Error(reason);
  const text = bytes.toString();
  return text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text;
}

export function tooLong(what: string, maxBytes: number): Error {
  return new RangeError(
    `${what} is longer than ${formatBytes(maxBytes)}. The limit is an eighth of spark.executor.memory, up to 512 MB.`,
  );
}
