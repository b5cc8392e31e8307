/** `20240229235959999`: from the year to the millisecond, in this machine's time zone. */
export function localDigits(timeMs: number): string {
  // Sweden writes the largest unit first, and counts 24 hours.
  const format = new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeStyle: 'medium' });
  return format.format(timeMs).replace(/\D/g, '') + String(timeMs % 1000).padStart(3, '0');
}

/** `Tue Jan 05 09:06:27 +0000 2027`, as YARN prints times. */
export function formatJavaTime(timeMs: number): string {
  if (timeMs <= 0) return 'N/A';
  const format = new Intl.DateTimeFormat('en-US', {
    weekday: 'short',
    year: 'numeric',
    month: 'short',
    day: '2-digit',
    hourCycle: 'h23',
    hour: '2-digit',
    minute: '2-digit',
    second: '2-digit',
    timeZoneName: 'longOffset',
  });
  const [weekday, month, day, year, time, zone = ''] = format.format(timeMs).split(/,?\s/);
  return [weekday, month, day, time, zone.replace(/GMT|:/g, '') || '+0000', year].join(' ');
}
