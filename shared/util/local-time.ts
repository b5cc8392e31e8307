/** `20240229235959999`: from the year to the millisecond, in this machine's time zone. */
export function localDigits(timeMs: number): string {
  // Sweden writes the largest unit first, and counts 24 hours.
  const format = new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeStyle: 'medium' });
  return format.format(timeMs).replace(/\D/g, '') + String(timeMs % 1000).padStart(3, '0');
}
