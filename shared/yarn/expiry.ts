// When an application's lifetime ends, as YARN's protocols write it: `2027-01-05T09:06:27.045+0000`.
// biome-ignore-all lint/style/noRestrictedGlobals: Date only converts here, and never reads the clock.
import { YarnException } from '../protocol/yarn/exceptions.ts';

export function formatExpiry(wallMs: number): string {
  return new Date(wallMs).toISOString().replace('Z', '+0000');
}

export function parseExpiry(text: string): number {
  const wallMs = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}[+-]\d{4}$/.test(text)
    ? Date.parse(text)
    : Number.NaN;
  if (!Number.isNaN(wallMs)) return wallMs;
  throw YarnException(
    `Expire time is not in ISO8601 format. ISO8601 supported format is yyyy-MM-dd'T'HH:mm:ss.SSSZ. Configured timeout value is ${text}`,
  );
}
