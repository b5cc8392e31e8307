/** As Java prints a double: `1.0`, `0.001`, `1.0E-4`, `1.5E7`. */
export function formatDouble(value: number): string {
  if (!Number.isFinite(value)) return `${value}`;
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const isPlain = Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7;
  const [digits = '', exponent] = isPlain ? [`${value}`] : value.toExponential().split('e');
  return (digits.includes('.') ? digits : `${digits}.0`) + (exponent ? `E${Number(exponent)}` : '');
}

/** With the fewest digits that still tell this float from its neighbours. */
export function formatFloat(value: number): string {
  const roundings = Array.from({ length: 9 }, (_, index) => Number(value.toPrecision(index + 1)));
  return formatDouble(roundings.find((rounded) => Object.is(Math.fround(rounded), value)) ?? value);
}
