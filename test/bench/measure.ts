import { runTool } from '../interop/harness/index.ts';

/**
 * Each contestant's median. They take turns, so that a busy spell of the machine hits all alike,
 * and warm-up turns, which fill the page cache and let a JIT settle, don't count.
 */
export async function medians<Name extends string>(
  { warmUps, runs }: Readonly<{ warmUps: number; runs: number }>,
  contestants: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => Promise<number>>(contestants).map(([name, sample]) => {
    return { name, sample, figures: [] as number[] };
  });
  for (let turn = 0; turn < warmUps + runs; turn++) {
    for (const { sample, figures } of entries) figures.push(await sample());
  }
  return Object.fromEntries(
    entries.map(({ name, figures }) => [name, median(figures.slice(warmUps))]),
  ) as Record<Name, number>;
}

export function median(figures: readonly number[]): number {
  const sorted = figures.toSorted((a, b) => a - b);
  const middle = sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1);
  return sum(middle) / middle.length;
}

export async function elapsedMs(work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

export async function residentMiB(pids: readonly number[]): Promise<number> {
  const { stdout } = await runTool('ps', ['-o', 'rss=', '-p', pids.join(',')]);
  const sizesKiB = stdout.trim().split(/\s+/).map(Number);
  if (sizesKiB.length !== pids.length) throw new Error(`Not all of the processes ${pids} are running`);
  return sum(sizesKiB) / 1024;
}

function sum(figures: readonly number[]): number {
  return figures.reduce((total, figure) => total + figure, 0);
}
