import { estimateBytes } from '../memory/size.ts';
import type { Extent, SpillFile } from '../memory/spill-file.ts';
import type { Lease, TaskMemory } from '../memory/task-memory.ts';
import type { Pair } from '../plan.ts';
import { BATCH_BYTES, decodeRecords, encodePairs, inBatches } from '../records/codec.ts';
import { byKey, countWhile } from '../records/order.ts';
import { sortedRows } from '../records/sorted-rows.ts';

const MIN_FAN_IN = 4;
const MAX_FAN_IN = 64;

type PairBatches = Iterable<Pair[]> | AsyncIterable<Pair[]>;

/** Sorted stretches of pairs on disk. Among equal keys, the pairs of an earlier run come first. */
export class SortedRuns {
  #file: SpillFile | undefined;
  #runs: Extent[][] = [];
  #largestBatchBytes = BATCH_BYTES;

  constructor(
    private readonly memory: TaskMemory,
    private readonly ascending: boolean,
  ) {}

  get isEmpty(): boolean {
    return this.#runs.length === 0;
  }

  async add(batches: PairBatches): Promise<void> {
    this.#file ??= await this.memory.spillFile();
    const run: Extent[] = [];
    for await (const batch of batches) {
      this.#largestBatchBytes = Math.max(this.#largestBatchBytes, estimateBytes(batch));
      run.push(await this.#file.append(Buffer.concat(encodePairs(batch))));
    }
    this.#runs.push(run);
  }

  /** Holds a batch of each run that it merges, so too many runs take several passes. */
  async *merged(lease: Lease): AsyncIterable<Pair[]> {
    let fanIn = Math.min(Math.max(this.#runs.length, MIN_FAN_IN), MAX_FAN_IN);
    while (!lease.resize(2 * fanIn * this.#largestBatchBytes) && fanIn > MIN_FAN_IN) fanIn--;
    while (this.#runs.length > fanIn) {
      const [file, readers] = [this.#file, this.#readers()];
      this.#file = undefined;
      this.#runs = [];
      while (readers.length > 0) await this.add(merge(readers.splice(0, fanIn), this.ascending));
      await file?.close();
    }
    yield* merge(this.#readers(), this.ascending);
  }

  async close(): Promise<void> {
    await this.#file?.close();
  }

  #readers(): RunReader[] {
    const file = this.#file;
    return file ? this.#runs.map((run) => new RunReader(decodeRecords(chunksOf(file, run)))) : [];
  }
}

async function* chunksOf(file: SpillFile, run: readonly Extent[]): AsyncIterable<Buffer> {
  for (const extent of run) yield await file.read(extent);
}

/**
 * Goes by batches, not by pairs. Of the batches in hand, one ends first, and nothing that is still on disk comes
 * before its last pair. So all up to that pair can go. Sorting those by digits is quicker than comparing them.
 */
async function* merge(readers: readonly RunReader[], ascending: boolean): AsyncIterable<Pair[]> {
  const compare = byKey(ascending);
  for (let open = readers; ;) {
    await Promise.all(open.map((reader) => reader.refill()));
    open = open.filter((reader) => reader.hasPairs);
    if (open.length === 0) return;
    const endsFirst = open.reduce((a, b) => (compare(b.last, a.last) < 0 ? b : a));
    const [limit, limitIndex] = [endsFirst.last, open.indexOf(endsFirst)];
    // A later run keeps its pairs with the limit's key, since the limit's own run may have more of those.
    const stretches = open.map((reader, index) =>
      reader.takeWhile((pair) =>
        index <= limitIndex ? compare(pair, limit) <= 0 : compare(pair, limit) < 0,
      ),
    );
    const due = ([] as Pair[]).concat(...stretches);
    const keys = due.map((pair) => pair[0]);
    const rows = sortedRows(keys, ascending);
    yield* inBatches(due.map((_, index) => due[rows[index] as number] as Pair));
  }
}

class RunReader {
  readonly #batches: AsyncIterator<unknown[]>;
  #pairs: Pair[] = [];

  constructor(batches: AsyncIterable<unknown[]>) {
    this.#batches = batches[Symbol.asyncIterator]();
  }

  get hasPairs(): boolean {
    return this.#pairs.length > 0;
  }

  get last(): Pair {
    return this.#pairs.at(-1) as Pair;
  }

  async refill(): Promise<void> {
    if (!this.hasPairs) this.#pairs = (await this.#batches.next()).value ?? [];
  }

  takeWhile(isDue: (pair: Pair) => boolean): Pair[] {
    return this.#pairs.splice(0, countWhile(this.#pairs, isDue));
  }
}
