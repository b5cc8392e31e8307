import { sleep } from '../../../shared/host/time.ts';
import type { Shell } from './shell.ts';

const FIRST_PAUSE_MS = 20;
const LONGEST_PAUSE_MS = 1000;

/** The protocol has no way to be told of a change, so a client has to ask. */
export async function waitUntil(
  { output, environment }: Shell,
  isDone: () => Promise<boolean>,
): Promise<void> {
  for (let pauseMs = FIRST_PAUSE_MS; !(await isDone()); pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    output.flush();
    await sleep(environment.host.clock, pauseMs);
  }
}
