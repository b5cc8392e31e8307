import type { Clock } from '../host.ts';

/** Node fires a longer time-out at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

const PULSE_MS = 250;
/** A longer gap between two looks at the clock means that the process was not running. */
const STALL_MS = 3 * PULSE_MS;

export function realClock(monotonicMs: () => number = processAgeMs, keepsAlive = true): Clock {
  return {
    monotonicMs,
    wallMs: () => Date.now(),
    defer: (action) => void setImmediate(action),
    after(delayMs, action) {
      const dueMs = monotonicMs() + delayMs;
      const arm = (leftMs: number): NodeJS.Timeout => {
        const armed = setTimeout(check, Math.min(Math.ceil(leftMs), LONGEST_TIMEOUT_MS));
        return keepsAlive ? armed : armed.unref();
      };
      const check = (): void => {
        const leftMs = dueMs - monotonicMs();
        if (leftMs > 0) timeout = arm(leftMs);
        else action();
      };
      let timeout = arm(Math.max(delayMs, 0));
      return { cancel: () => clearTimeout(timeout) };
    },
  };
}

/**
 * A clock that stands still while the process does. Otherwise a long pause or a sleeping laptop would
 * have the masters declare every worker dead on waking.
 */
export function stallProofClock(): Clock & { stop(): void } {
  let lastLookMs = processAgeMs();
  let stalledMs = 0;
  const monotonicMs = (): number => {
    const nowMs = processAgeMs();
    const gapMs = nowMs - lastLookMs;
    if (gapMs > STALL_MS) stalledMs += gapMs - PULSE_MS;
    lastLookMs = nowMs;
    return nowMs - stalledMs;
  };
  const pulse = setInterval(monotonicMs, PULSE_MS).unref();
  return { ...realClock(monotonicMs), stop: () => clearInterval(pulse) };
}

function processAgeMs(): number {
  return process.uptime() * 1000;
}
