// What a function finds on an executor where the driver had a broadcast, an accumulator or a HashPartitioner.

import type { RpcClient } from '../../../shared/rpc/client.ts';
import type { CodeUnpacker } from '../code.ts';
import { type Totalling, totallingOf } from '../operators/aggregators.ts';
import type { Aggregator } from '../plan.ts';
import { partitionFunction } from '../shuffle/partitioner.ts';
import type { Reference } from './handles.ts';
import type { Update, VariableProtocol } from './shared-variables.ts';

/** Gathers what one task adds. */
export class LocalAccumulator {
  totalling: Totalling | undefined;
  #sum: { total: unknown } | undefined;

  constructor(readonly id: number) {}

  get value(): never {
    throw new Error("Only the driver can read an accumulator's value");
  }

  add(term: unknown): void {
    if (this.#sum) this.#sum.total = this.totalling?.add(this.#sum.total, term);
    else this.#sum = { total: this.totalling?.create(term) };
  }

  /** Starts afresh, for the next task. */
  takeUpdates(): Update[] {
    const updates: Update[] = this.#sum ? [[this.id, this.#sum.total]] : [];
    this.#sum = undefined;
    return updates;
  }
}

export type Unpacked = Readonly<{ value: unknown; accumulators: readonly LocalAccumulator[] }>;

/** Unpacks code, and fetches the variables that it uses: each once for the whole executor. */
export class VariableLoader {
  readonly #fetched = new Map<number, Promise<unknown>>();

  constructor(
    private readonly driver: RpcClient<typeof VariableProtocol>,
    private readonly unpacker: CodeUnpacker,
  ) {}

  async unpack(packed: Buffer): Promise<Unpacked> {
    const broadcasts: { readonly id: number; value?: unknown }[] = [];
    const accumulators: LocalAccumulator[] = [];
    const value = await this.unpacker.unpack(packed, (sent) => {
      const reference = sent as Reference;
      if (reference.kind === 'hash')
        return { numPartitions: reference.partitionCount, getPartition: partitionFunction(reference) };
      const { kind, id } = reference;
      if (kind === 'broadcast') broadcasts.push({ id, value: undefined });
      else accumulators.push(new LocalAccumulator(id));
      return (kind === 'broadcast' ? broadcasts : accumulators).at(-1);
    });
    for (const broadcast of broadcasts) broadcast.value = await this.#load(broadcast.id);
    for (const accumulator of accumulators) {
      accumulator.totalling = totallingOf((await this.#load(accumulator.id)) as Aggregator);
    }
    return { value, accumulators };
  }

  forget(id: number): void {
    this.#fetched.delete(id);
  }

  #load(id: number): Promise<unknown> {
    return this.#fetched.getOrInsertComputed(id, () => this.#fetch(id));
  }

  async #fetch(id: number): Promise<unknown> {
    const pieces: Buffer[] = [];
    for (let start = 0, end = 1; start < end;) {
      const { piece, sizeBytes } = await this.driver.call('fetch', { id, start });
      pieces.push(piece);
      start += piece.length;
      end = sizeBytes;
    }
    const { value, accumulators } = await this.unpack(Buffer.concat(pieces));
    // All tasks share the value, so nobody could tell whose additions are whose.
    if (accumulators.length > 0) throw new TypeError('An accumulator cannot be part of a shared variable');
    return value;
  }
}
