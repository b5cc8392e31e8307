import type { DiskFile } from '../../../shared/host/host.ts';
import { totalLength } from '../../../shared/util/buffers.ts';
import { RecordGauge } from '../memory/gauge.ts';
import type { Extent, SpillFile } from '../memory/spill-file.ts';
import type { Lease, TaskMemory } from '../memory/task-memory.ts';
import type { Batch, Pair, Partitioner } from '../plan.ts';
import { BATCH_BYTES, encodePairs } from '../records/codec.ts';
import { asPair } from '../records/keys.ts';
import { partitionCountOf, partitionFunction } from './partitioner.ts';

/** A run is small, so that its pairs die young, but grows with the partitions, so that each gets several pairs. */
const RUN_BYTES = { least: 2 * BATCH_BYTES, perPartition: 16 * 1024, most: 32 * BATCH_BYTES };
/** The few pairs that a filter leaves of a batch may be slices of its text, and keep all of that alive. */
const MIN_BATCH_BYTES = 64 * 1024;
const SECTION_HEADER_BYTES = 8;

/**
 * Groups a task's pairs by partition, each in the order of their coming.
 *
 * Pairs are encoded a run at a time, and runs are kept in memory or spilled. At the end each partition's size is
 * known, so the runs are read one by one and their sections written to their places. Nothing has to be merged.
 */
export class ShuffleWriter {
  readonly #partitionOf: (key: unknown) => number;
  readonly #runBytes: number;
  readonly #lease: Lease;
  readonly #gauge = new RecordGauge();
  /** What the runs have for each partition, in bytes. */
  readonly #sizes: number[];
  /** The pairs of the next run, by partition. */
  readonly #fresh: (Pair[] | undefined)[];
  #freshBytes = 0;
  readonly #held: Buffer[] = [];
  #heldBytes = 0;
  #spilled: Readonly<{ file: SpillFile; runs: Extent[] }> | undefined;

  constructor(
    partitioner: Partitioner,
    private readonly memory: TaskMemory,
  ) {
    const count = partitionCountOf(partitioner);
    this.#partitionOf = partitionFunction(partitioner);
    this.#runBytes = Math.min(RUN_BYTES.least + count * RUN_BYTES.perPartition, RUN_BYTES.most);
    this.#lease = memory.lease();
    this.#sizes = new Array(count).fill(0);
    this.#fresh = new Array(count).fill(undefined);
  }

  async add(batch: Batch): Promise<void> {
    this.#freshBytes += Math.max(this.#deal(batch), MIN_BATCH_BYTES);
    if (this.#freshBytes >= this.#runBytes) this.#endRun();
    if (this.#fits()) return;
    await this.#spill();
    if (this.#fits() || this.#freshBytes < BATCH_BYTES) return;
    this.#endRun();
    await this.#spill();
  }

  /** Returns the offset at which each partition ends. */
  async finish(file: DiskFile): Promise<number[]> {
    this.#endRun();
    let totalBytes = 0;
    const offsets = this.#sizes.map((sizeBytes) => {
      totalBytes += sizeBytes;
      return totalBytes - sizeBytes;
    });
    if (this.#spilled) {
      for (const run of this.#spilled.runs) await scatter(await this.#spilled.file.read(run), file, offsets);
    }
    for (const run of this.#held) await scatter(run, file, offsets);
    return offsets;
  }

  /** Returns what the pairs take of the heap. */
  #deal(batch: Batch): number {
    let sizeBytes = 0;
    for (const record of batch) {
      const pair = asPair(record);
      const partition = this.#partitionOf(pair[0]);
      const pairs = this.#fresh[partition];
      if (pairs) pairs.push(pair);
      else this.#fresh[partition] = [pair];
      sizeBytes += this.#gauge.weigh(pair);
    }
    return sizeBytes;
  }

  /** Fresh pairs count twice, for the room that it takes to encode them. */
  #fits(): boolean {
    return this.#lease.resize(this.#heldBytes + 2 * this.#freshBytes);
  }

  /** A run has a section for each partition that got pairs: its number, its length, and its frames. */
  #endRun(): void {
    const parts: Buffer[] = [];
    this.#fresh.forEach((pairs, partition) => {
      if (!pairs) return;
      const frames = encodePairs(pairs);
      const sizeBytes = totalLength(frames);
      const header = Buffer.allocUnsafe(SECTION_HEADER_BYTES);
      header.writeUInt32BE(sizeBytes, header.writeUInt32BE(partition));
      parts.push(header, ...frames);
      this.#sizes[partition] = (this.#sizes[partition] ?? 0) + sizeBytes;
      this.#fresh[partition] = undefined;
    });
    this.#held.push(Buffer.concat(parts));
    this.#heldBytes += totalLength(parts);
    this.#freshBytes = 0;
  }

  async #spill(): Promise<void> {
    for (let run = this.#held.shift(); run; run = this.#held.shift()) {
      this.#spilled ??= { file: await this.memory.spillFile(), runs: [] };
      this.#spilled.runs.push(await this.#spilled.file.append(run));
    }
    this.#heldBytes = 0;
    this.#lease.resize(0);
  }
}

/** Writes each section at its partition's offset, and moves that on. Neighbours in the file share one write. */
async function scatter(run: Buffer, file: DiskFile, offsets: number[]): Promise<void> {
  let pending = { start: 0, end: 0, sections: [] as Buffer[] };
  for (let at = 0; at < run.length;) {
    const [partition, sizeBytes] = [run.readUInt32BE(at), run.readUInt32BE(at + 4)];
    const start = offsets[partition] ?? 0;
    if (start !== pending.end) {
      await file.write(pending.start, pending.sections);
      pending = { start, end: start, sections: [] };
    }
    at += SECTION_HEADER_BYTES + sizeBytes;
    pending.sections.push(run.subarray(at - sizeBytes, at));
    pending.end = offsets[partition] = start + sizeBytes;
  }
  await file.write(pending.start, pending.sections);
}
