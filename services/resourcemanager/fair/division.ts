/** One who shares in a kind of resource. */
export type Sharer = Readonly<{ weight: number; minimum: number; maximum: number }>;

/** As many as Hadoop takes, so that shares round as they do there. */
const BISECTIONS = 25;

/**
 * Weighted max-min fairness: each gets its weight times one common rate, kept between its minimum and maximum.
 * The rate is the lowest that uses up the total. Minimums that add up to more than the total are not scaled down.
 */
export function divide(total: number, sharers: readonly Sharer[]): number[] {
  const sharesAt = (rate: number): number[] =>
    sharers.map(({ weight, minimum, maximum }) =>
      Math.floor(Math.min(Math.max(weight * rate, minimum), maximum)),
    );
  const wanted = sum(sharers.map(({ weight, minimum, maximum }) => (weight > 0 ? maximum : minimum)));
  const target = Math.min(total, wanted);

  let low = 0;
  let high = 1;
  while (sum(sharesAt(high)) < target) high *= 2;
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (sum(sharesAt(middle)) < target) low = middle;
    else high = middle;
  }
  return sharesAt(high);
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}
