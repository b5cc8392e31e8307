// Values as Hadoop's admin tools print them.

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
