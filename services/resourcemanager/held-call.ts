import type { Clock, Timer } from '../../shared/host/host.ts';

/** A long poll: at most one call, kept waiting until there is something to say or its time is up. */
export class HeldCall<Answer> {
  #waiting: Readonly<{ resolve(answer: Answer): void; deadline: Timer }> | undefined;
  #answerDeferred = false;

  constructor(
    private readonly clock: Clock,
    private readonly compose: () => Answer,
  ) {}

  hold(limitMs: number): Promise<Answer> {
    this.answer();
    return new Promise((resolve) => {
      this.#waiting = { resolve, deadline: this.clock.after(limitMs, () => this.answer()) };
    });
  }

  /** Does nothing if no call is waiting. */
  answer(): void {
    const waiting = this.#waiting;
    this.#waiting = undefined;
    waiting?.deadline.cancel();
    waiting?.resolve(this.compose());
  }

  /** News tends to come in bursts, and a burst should leave in one answer. */
  answerSoon(): void {
    if (this.#waiting === undefined || this.#answerDeferred) return;
    this.#answerDeferred = true;
    this.clock.defer(() => {
      this.#answerDeferred = false;
      this.answer();
    });
  }
}
