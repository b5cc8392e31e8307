import type { Clock } from '../host/host.ts';
import { sleep } from '../host/time.ts';

const SHORTEST_PAUSE_MS = 5;
const LONGEST_PAUSE_MS = 1000;

/** A tenth of the wait so far: quick outcomes are seen quickly, and long waits cost few calls. */
export function pauseAfterWaiting(waitedMs: number): number {
  return Math.min(LONGEST_PAUSE_MS, Math.max(SHORTEST_PAUSE_MS, waitedMs / 10));
}

/** Asks until the answer will do. YARN's protocols offer clients no other way to wait. */
export async function pollUntil<T>(
  clock: Clock,
  ask: () => Promise<T>,
  done: (answer: T) => boolean,
): Promise<T> {
  const startedMs = clock.monotonicMs();
  for (;;) {
    const answer = await ask();
    if (done(answer)) return answer;
    await sleep(clock, pauseAfterWaiting(clock.monotonicMs() - startedMs));
  }
}
