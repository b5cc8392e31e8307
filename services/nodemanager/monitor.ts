import type { Timer } from '../../shared/host/host.ts';
import type { Utilization } from '../../shared/protocol/yarn/reports.ts';
import type { Container } from './container/container.ts';
import type { NodeContext } from './node-context.ts';

/** Has the node's containers measured at intervals. Without containers, it has no timer. */
export class Monitor {
  readonly #containers = new Set<Container>();
  #timer: Timer | undefined;

  constructor(private readonly node: NodeContext) {}

  watch(container: Container): void {
    if (!this.node.settings.monitors) return;
    this.#containers.add(container);
    if (this.#containers.size === 1) this.#schedule();
  }

  forget(container: Container): void {
    this.#containers.delete(container);
    if (this.#containers.size === 0) this.#timer?.cancel();
  }

  /** Of all containers together, when they were last measured. */
  utilization(): Utilization {
    const usages = [...this.#containers].map(({ usage }) => usage);
    const total = (what: keyof Container['usage']): number =>
      usages.reduce((sum, usage) => sum + usage[what], 0);
    return {
      physicalMb: Math.round(total('residentBytes') / 2 ** 20),
      virtualMb: Math.round(total('virtualBytes') / 2 ** 20),
      cores: total('cores'),
    };
  }

  /** On the clock's multiples of the interval, so that nodes on one machine can share a sample. */
  #schedule(): void {
    const { host, settings } = this.node;
    const { monitorIntervalMs: intervalMs } = settings;
    this.#timer = host.clock.after(intervalMs - (Math.floor(host.clock.monotonicMs()) % intervalMs), () => {
      this.#schedule();
      for (const container of this.#containers) {
        container.measure().catch((err) => host.log.warn({ err }, 'could not measure a container'));
      }
    });
  }
}
