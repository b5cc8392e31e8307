import { asError } from '../../../shared/util/errors.ts';
import type { FaultOf } from '../../cluster/faults/fault.ts';
import { InvalidFaultError } from '../../cluster/faults/invalid-fault.ts';
import type { Backstage, Testbed } from '../scenario/testbed.ts';
import type { Ledger } from './ledger.ts';
import type { FaultEvent } from './race.ts';

/** Strikes with a race's faults, one at a time. */
export class Saboteur {
  /** Infinity while a fault may be in force. */
  calmSinceMs = Number.NEGATIVE_INFINITY;
  readonly #corruptBlockIds = new Set<number>();
  /** A DataNode takes a failed disk back only at a restart. */
  readonly #brokenDisks = new Set<string>();

  constructor(
    private readonly testbed: Testbed,
    private readonly backstage: Backstage,
    private readonly ledger: Ledger,
  ) {}

  async take(event: FaultEvent): Promise<void> {
    if (event.do === 'heal') return this.heal();
    if (event.do === 'fault' && event.fault.kind === 'corrupt') return this.#corrupt(event.fault);
    this.ledger.hasSeenFaults = true;
    this.calmSinceMs = Number.POSITIVE_INFINITY;
    this.backstage.tally.faults++;
    if (event.do === 'advanceClock') return this.testbed.advanceClock(Math.round(event.by));
    if (event.do === 'powerLoss') return this.#losePower(event.target);
    const { fault } = event;
    if (fault.kind === 'disk-error') this.#brokenDisks.add(fault.target);
    await this.testbed.fault(fault).catch((error) => {
      // A node can't start on a disk that is full or broken.
      if (!/could not start: (ENOSPC|EIO)/.test(asError(error).message)) throw error;
    });
  }

  /** Ends all faults, and starts the nodes that are down. */
  async heal(): Promise<void> {
    const { testbed } = this;
    testbed.clearFaults();
    const down = testbed.nodes().flatMap(({ name, state }) => (state === 'down' ? [name] : []));
    const target = [...down, ...this.#brokenDisks].join();
    this.#brokenDisks.clear();
    if (target) await testbed.fault({ kind: 'restart', target });
    this.calmSinceMs = Math.min(this.calmSinceMs, testbed.host.clock.monotonicMs());
  }

  async #losePower(target: string): Promise<void> {
    const hosts = new Set(this.backstage.cluster.select(target).map(({ host }) => host));
    for (const host of hosts) this.ledger.lostPower(host);
    const victims = this.testbed
      .nodes()
      .filter(({ host }) => hosts.has(host))
      .map(({ name }) => name);
    await Promise.all([
      ...hosts.values().map((host) => this.backstage.losePower(host)),
      this.testbed.fault({ kind: 'kill', target: victims.join() }),
    ]);
  }

  /** Spares a block's last good replica, whose loss nobody could be blamed for. */
  async #corrupt(fault: FaultOf<'corrupt'>): Promise<void> {
    const block = this.backstage.cluster.nameNode.daemon?.blocksOf(fault.path)?.[fault.block];
    if (!block || block.nodes.length <= fault.replicas || this.#corruptBlockIds.has(block.id)) return;
    this.backstage.tally.faults++;
    this.#corruptBlockIds.add(block.id);
    await this.testbed.fault(fault).catch((error) => {
      if (!(error instanceof InvalidFaultError) && !/just lost|ENOENT/.test(asError(error).message))
        throw error;
    });
  }
}
