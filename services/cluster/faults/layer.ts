import type { Host } from '../../../shared/host/host.ts';
import { nextTurn } from '../../../shared/host/time.ts';
import type { Conditions, Referee } from './conditions.ts';
import { FaultyCalls } from './faulty-calls.ts';
import { faultyStorage } from './faulty-disk.ts';
import { FaultyNetwork } from './faulty-network.ts';

/** Lies around one node's Host. No service knows of it, and it is the same on real and simulated ones. */
export class FaultLayer {
  readonly host: Host;
  readonly #network: FaultyNetwork;
  readonly #calls: FaultyCalls;

  constructor(
    host: Host,
    private conditions: Conditions,
    referee: Referee,
  ) {
    this.#network = new FaultyNetwork(host, referee);
    const misfired = (err: unknown): boolean => {
      host.log.error({ err }, 'a triggered fault could not strike');
      return true;
    };
    this.#calls = new FaultyCalls({ ...referee, hits: (ruleId) => referee.hits(ruleId).catch(misfired) });
    this.impose(conditions);
    // By way of the node's clock: never if the fault has killed the node, and late if it has paused it.
    const afterTriggers = async (sizeBytes: number): Promise<void> => {
      if (await referee.willWrite(sizeBytes).catch(misfired)) await nextTurn(host.clock);
    };
    this.host = {
      ...host,
      clock: { ...host.clock, wallMs: () => host.clock.wallMs() + this.conditions.wallOffsetMs },
      network: this.#network,
      intercept: (service, server) => this.#calls.around(service, server),
      ...faultyStorage(host, {
        condition: () => this.conditions.disk,
        willWrite: (path, sizeBytes) =>
          this.conditions.countsBytes && path.includes('/blk_') ? afterTriggers(sizeBytes) : undefined,
      }),
    };
  }

  get holdsSafeMode(): boolean {
    return this.conditions.holdsSafeMode;
  }

  impose(conditions: Conditions): void {
    this.conditions = conditions;
    this.#network.impose(conditions);
    this.#calls.impose(conditions);
  }
}
