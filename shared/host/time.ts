import type { Clock, Timer } from './host.ts';

export class TimeoutError extends Error {
  override readonly name = 'TimeoutError';
}

export function sleep(clock: Clock, delayMs: number): Promise<void> {
  return new Promise((resolve) => clock.after(delayMs, resolve));
}

/** Lets other work run between two slices of a long job. */
export function nextTurn(clock: Clock): Promise<void> {
  return new Promise((resolve) => clock.defer(resolve));
}

export function every(clock: Clock, intervalMs: number, action: () => void): Timer {
  const tick = (): void => {
    timer = clock.after(intervalMs, tick);
    action();
  };
  let timer = clock.after(intervalMs, tick);
  return { cancel: () => timer.cancel() };
}

/** Gives up on the work, without stopping it. `what` completes "Timed out after 5000 ms ...". */
export function withTimeout<T>(clock: Clock, timeoutMs: number, what: string, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = clock.after(timeoutMs, () =>
      reject(new TimeoutError(`Timed out after ${timeoutMs} ms ${what}`)),
    );
    work.then(resolve, reject).finally(() => timer.cancel());
  });
}

/** Fires when nothing has happened for a while. Cheap enough to touch for each packet. */
export class IdleTimer implements Timer {
  #touchedAtMs: number;
  #timer: Timer;

  constructor(
    private readonly clock: Clock,
    private readonly idleMs: number,
    private readonly onIdle: () => void,
  ) {
    this.#touchedAtMs = clock.monotonicMs();
    this.#timer = clock.after(idleMs, () => this.#check());
  }

  touch(): void {
    this.#touchedAtMs = this.clock.monotonicMs();
  }

  cancel(): void {
    this.#timer.cancel();
  }

  #check(): void {
    const leftMs = this.#touchedAtMs + this.idleMs - this.clock.monotonicMs();
    if (leftMs > 0) this.#timer = this.clock.after(leftMs, () => this.#check());
    else this.onIdle();
  }
}
