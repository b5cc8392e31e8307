// Values as Hadoop's admin tools print them.
import { formatSize } from '../dfs/format.ts';

/** `512 B`, `1 KB`, `1.50 MB` */
export function formatBytes(bytes: number): string {
  return bytes < 1024 ? `${bytes} B` : `${formatSize(bytes, 2)}B`;
}

/** `Tue Jan 05 09:06:27 UTC 2027`, in this machine's time zone. */
export function formatDate(timeMs: number): string {
  const date = new Date(timeMs);
  const [weekday, month, day, year, time] = date.toString().split(' ');
  const zone = date.toLocaleTimeString('en-US', { timeZoneName: 'short' }).split(' ').at(-1);
  return [weekday, month, day, time, zone, year].join(' ');
}

/** `Jan 5, 2027, 9:06:27 AM`, as the first column of a line. */
export function formatStamp(timeMs: number): string {
  const stamp = new Date(timeMs).toLocaleString('en-US', { dateStyle: 'medium', timeStyle: 'medium' });
  return stamp.replace(/\s/g, ' ').padEnd(24);
}
