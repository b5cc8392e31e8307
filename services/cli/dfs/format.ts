// Values as FsShell prints them.

const PREFIXES = ['K', 'M', 'G', 'T', 'P', 'E'];
export const STICKY_BIT = 0o1000;

/** `1023`, `1 K`, `1.5 M`. Only an exact multiple has no decimal. */
export function formatSize(size: number | bigint, decimals = 1): string {
  const bytes = Number(size);
  if (bytes < 0) return `-${formatSize(-bytes, decimals)}`;
  if (bytes < 1024) return `${bytes}`;
  let scaled = bytes / 1024;
  let prefix = 0;
  for (; Number(scaled.toFixed(decimals)) >= 1024; prefix++) scaled /= 1024;
  return `${BigInt(size) % 1024n ** BigInt(prefix + 1) === 0n ? scaled : scaled.toFixed(decimals)} ${PREFIXES[prefix]}`;
}

/** What the flag `-h` chooses between. */
export function sizeFormat(isForHumans = false): (bytes: number | bigint) => string {
  return isForHumans ? formatSize : String;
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
