// Values as FsShell prints them.
import { formatSize } from '../../../shared/util/sizes.ts';

export const STICKY_BIT = 0o1000;

/** What the flag `-h` chooses between. */
export function sizeFormat(isForHumans = false): (bytes: number | bigint) => string {
  return isForHumans ? (bytes) => formatSize(bytes) : String;
}

/** `rwxr-x--T` */
export function formatMode(mode: number): string {
  const letters = [...'rwxrwxrwx'].map((letter, index) => (mode & (0o400 >> index) ? letter : '-'));
  if (mode & STICKY_BIT) letters[8] = mode & 1 ? 't' : 'T';
  return letters.join('');
}

/** `2024-02-29 23:59:59,999`, in this machine's time zone. */
export function formatTime(timeMs: number): string {
  const localMs = timeMs - new Date(timeMs).getTimezoneOffset() * 60_000;
  return new Date(localMs).toISOString().replace(/T(.*)\.(.*)Z/, ' $1,$2');
}

/** From year, month, day, hour, minute and second in this machine's time zone. */
export function localTimeMs(fields: readonly (string | undefined)[]): number {
  const [year = 0, month = 1, ...rest] = fields.map((field) => Number(field ?? 0));
  return new Date(year, month - 1, ...rest).getTime();
}

/** `2024-02-29 23:59` */
export function formatMinute(timeMs: number): string {
  return formatTime(timeMs).slice(0, -':59,999'.length);
}
