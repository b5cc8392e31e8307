import type { Clock, Timer } from '../../shared/host/host.ts';
import type { LiveContainer } from './containers.ts';

/** The containers that were handed out and have not started. All get equally long, so one timer serves them. */
export class UnusedContainers {
  /** The oldest first. */
  readonly #expiriesMs = new Map<LiveContainer, number>();
  #timer: Timer | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly lifeMs: number,
    private readonly onExpiry: (container: LiveContainer) => void,
  ) {}

  add(containers: readonly LiveContainer[]): void {
    const expiryMs = this.clock.monotonicMs() + this.lifeMs;
    for (const container of containers) this.#expiriesMs.set(container, expiryMs);
    this.#timer ??= this.clock.after(this.lifeMs, () => this.#expire());
  }

  delete(container: LiveContainer): void {
    this.#expiriesMs.delete(container);
  }

  #expire(): void {
    const nowMs = this.clock.monotonicMs();
    for (const [container, expiryMs] of this.#expiriesMs) {
      if (expiryMs > nowMs) {
        this.#timer = this.clock.after(Math.ceil(expiryMs - nowMs), () => this.#expire());
        return;
      }
      this.#expiriesMs.delete(container);
      this.onExpiry(container);
    }
    this.#timer = undefined;
  }
}
