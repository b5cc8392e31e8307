/** One who shares in a kind of resource. */
export type Sharer = Readonly<{ weight: number; minimum: number; maximum: number }>;

type Run = { sharer: Sharer; count: number };

/** As many as Hadoop takes, so that shares round as they do there. */
const BISECTIONS = 25;

/**
 * Weighted max-min fairness: each gets its weight times one common rate, kept between its minimum and maximum.
 * The rate is the lowest that uses up the total. Minimums that add up to more than the total are not scaled down.
 */
export function divide(total: number, sharers: readonly Sharer[]): number[] {
  const runs = runsOf(sharers);
  const takenAt = (rate: number): number =>
    runs.reduce((sum, { sharer, count }) => sum + count * shareAt(rate, sharer), 0);
  const wanted = sharers.reduce(
    (sum, { weight, minimum, maximum }) => sum + (weight > 0 ? maximum : minimum),
    0,
  );
  const target = Math.min(total, wanted);

  let low = 0;
  let high = 1;
  while (takenAt(high) < target) high *= 2;
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (takenAt(middle) < target) low = middle;
    else high = middle;
  }
  return sharers.map((sharer) => shareAt(high, sharer));
}

function shareAt(rate: number, { weight, minimum, maximum }: Sharer): number {
  return Math.floor(Math.min(Math.max(weight * rate, minimum), maximum));
}

/** Applications, and queues that are made on demand, come in thousands that are alike. Each run is searched as one. */
function runsOf(sharers: readonly Sharer[]): Run[] {
  const runs: Run[] = [];
  for (const sharer of sharers) {
    const last = runs.at(-1);
    if (last !== undefined && areAlike(last.sharer, sharer)) last.count++;
    else runs.push({ sharer, count: 1 });
  }
  return runs;
}

function areAlike(a: Sharer, b: Sharer): boolean {
  return a.weight === b.weight && a.minimum === b.minimum && a.maximum === b.maximum;
}
