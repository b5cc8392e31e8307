import { IOException } from '../../../shared/protocol/exceptions.ts';
import { method, protocol } from '../../../shared/protocol/protocol.ts';
import { bytes, int64, message, required } from '../../../shared/protocol/schema.ts';
import { type Service, service } from '../../../shared/rpc/service.ts';
import type { CodePacker } from '../code.ts';
import type { Stage } from '../dataset.ts';
import { totallingOf } from '../operators/aggregators.ts';
import type { Aggregator } from '../plan.ts';
import { decodeBatch } from '../records/codec.ts';
import { Accumulator, Broadcast, type Tally } from './handles.ts';

const PIECE_BYTES = 4 * 1024 * 1024;

export const VariableProtocol = protocol('minidoop.engine.VariableProtocol', {
  fetch: method(
    message('minidoop.engine.VariableRequest', { id: required(1, int64), start: required(2, int64) }),
    message('minidoop.engine.VariablePiece', { piece: required(1, bytes), sizeBytes: required(2, int64) }),
  ),
});

/** What one task has added to one accumulator. */
export type Update = readonly [id: number, total: unknown];

/** The driver's broadcasts and accumulators. */
export class SharedVariables {
  /** What executors fetch: a broadcast's value, or an accumulator's aggregator. */
  readonly #packed = new Map<number, Buffer>();
  readonly #tallies = new Map<number, Tally>();
  readonly #countedShares = new WeakMap<Stage, Set<number>>();
  #nextId = 0;

  readonly service: Service = service(VariableProtocol, {
    fetch: ({ id, start }) => {
      const packed = this.#packed.get(id);
      if (!packed) throw IOException(`Broadcast ${id} has been destroyed`);
      return { piece: packed.subarray(start, start + PIECE_BYTES), sizeBytes: packed.length };
    },
  });

  constructor(
    private readonly packer: CodePacker,
    private readonly onDestroyed: (id: number) => void,
  ) {}

  broadcast<T>(value: T): Broadcast<T> {
    const id = this.#share(value);
    return new Broadcast(id, value, () => {
      if (this.#packed.delete(id)) this.onDestroyed(id);
    });
  }

  accumulator<Term, Total>(initial: Total, aggregator: Aggregator): Accumulator<Term, Total> {
    const id = this.#share(aggregator);
    const tally = { aggregator, total: initial };
    this.#tallies.set(id, tally);
    return new Accumulator(id, tally, totallingOf(aggregator).add);
  }

  /** A share of a stage may succeed again, when its output was lost. Only its first success counts. */
  accumulate(stage: Stage, index: number, updates: Buffer): void {
    const counted = this.#countedShares.getOrInsert(stage, new Set());
    if (counted.has(index)) return;
    counted.add(index);
    for (const [id, total] of decodeBatch(updates) as Update[]) {
      const tally = this.#tallies.get(id);
      if (tally) tally.total = totallingOf(tally.aggregator).merge(tally.total, total);
    }
  }

  #share(value: unknown): number {
    this.#packed.set(this.#nextId, this.packer.pack(value));
    return this.#nextId++;
  }
}
