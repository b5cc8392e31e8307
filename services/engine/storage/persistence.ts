import type { Host } from '../../../shared/host/host.ts';
import { IOException } from '../../../shared/protocol/exceptions.ts';
import { type Service, service } from '../../../shared/rpc/service.ts';
import { ByteQueue } from '../../../shared/util/byte-queue.ts';
import { asError } from '../../../shared/util/errors.ts';
import { type PeerAccess, Peers } from '../executor/peers.ts';
import type { MemoryBudget } from '../memory/budget.ts';
import type { Batches, BlockId, Peer, Recipe } from '../plan.ts';
import type { BlockChange } from '../protocol.ts';
import { decodeRecords, encodeRecords } from '../records/codec.ts';
import { BlockStore } from './block-store.ts';
import { BlockProtocol } from './protocol.ts';

const MAX_PIECE_BYTES = 2 * 1024 * 1024;

/** A block is not where the driver believed. That is no fault of the task, which runs again with a new recipe. */
export class MissingBlock extends Error {
  override readonly name = 'MissingBlock';
}

export type Storing = Extract<Recipe, { kind: 'storing' }>;

export type PersistenceSetup = PeerAccess &
  Readonly<{ executorId: string; folder: string; budget: MemoryBudget }>;

/** An executor's part in `persist`: it stores partitions, copies them to peers, and reads them wherever they are. */
export class Persistence {
  readonly #store: BlockStore;
  readonly #peers: Peers<typeof BlockProtocol>;
  readonly #executorId: string;
  readonly #changes: BlockChange[] = [];

  readonly service: Service = service(BlockProtocol, {
    read: async ({ block, index }) => {
      if (!this.#store.has(block)) throw IOException('It has been evicted');
      for await (const piece of this.#store.read(block, index)) return { piece };
      return {};
    },
    discard: (block) => {
      this.#store.discard(block);
      return {};
    },
    copy: ({ block, memory, disk, executorId, host, port }) =>
      this.#store.add(
        block,
        { memory, disk, copies: 1 },
        this.#readFrom({ executorId, address: { host, port } }, block),
      ),
  });

  constructor(
    private readonly host: Host,
    { executorId, folder, budget, token, timeoutMs }: PersistenceSetup,
  ) {
    this.#executorId = executorId;
    this.#peers = new Peers(host, BlockProtocol, { token, timeoutMs });
    this.#store = new BlockStore(host, folder, budget, (block) => this.#note(block, executorId, false));
    budget.evictor = this.#store;
  }

  /** What the driver has not been told yet. */
  takeChanges(): BlockChange[] {
    return this.#changes.splice(0);
  }

  pinDataset(datasetId: number): void {
    this.#store.pinDataset(datasetId);
  }

  dropDataset(datasetId: number): void {
    this.#store.dropDataset(datasetId);
  }

  async *read({ block, holder }: Extract<Recipe, { kind: 'stored' }>): Batches {
    const source = this.#store.has(block) ? this.#executorId : holder.executorId;
    try {
      yield* decodeRecords(
        source === this.#executorId ? this.#store.read(block) : this.#readFrom(holder, block),
      );
    } catch (error) {
      // A bad disk counts against the task, or it would be tried for ever.
      if (source === this.#executorId && this.#store.discard(block)) throw error;
      this.#note(block, source, false);
      throw new MissingBlock(`Cannot read a persisted partition on ${source}: ${asError(error).message}`);
    }
  }

  /** The whole partition is stored before its first record is given, so it is kept even if few are wanted. */
  async *keep({ block, storage, home, copyTo }: Storing, input: Batches): Batches {
    if (!this.#store.has(block)) {
      const pieces = inPieces(input);
      const admission = await this.#store.add(block, storage, pieces);
      if (!admission.isStored) return yield* decodeRecords(resumed(admission.taken, pieces));
    }
    this.#note(block, this.#executorId, true);
    const request = { block, ...storage, executorId: home.executorId, ...home.address };
    const copying = copyTo.map((peer) =>
      this.#peers
        .at(peer)
        .call('copy', request)
        .then(
          ({ isStored }) => this.#note(block, peer.executorId, isStored),
          (err) => this.host.log.warn({ err, ...block }, 'could not copy a persisted partition'),
        ),
    );
    try {
      yield* this.read({ kind: 'stored', block, holder: home });
    } finally {
      await Promise.all(copying);
    }
  }

  /** Undoes `keep`, copies included. */
  async retract({ block, copyTo }: Storing): Promise<void> {
    this.#store.discard(block);
    for (const peer of copyTo) {
      this.#note(block, peer.executorId, false);
      // A peer that does not answer has lost its copy anyway.
      await this.#peers
        .at(peer)
        .call('discard', block)
        .catch(() => {});
    }
  }

  async *#readFrom(holder: Peer, block: BlockId): AsyncGenerator<Buffer> {
    for (let index = 0; ; index++) {
      const { piece } = await this.#peers.at(holder).call('read', { block, index });
      if (!piece) return;
      yield piece;
    }
  }

  #note(block: BlockId, executorId: string, isHeld: boolean): void {
    this.#changes.push({ block, executorId, isHeld });
  }
}

/** Pieces are large, since the system gets back the memory of large buffers only. */
async function* inPieces(input: Batches): AsyncGenerator<Buffer> {
  const queue = new ByteQueue();
  for await (const batch of input) {
    queue.push(encodeRecords(batch));
    while (queue.length >= MAX_PIECE_BYTES) yield queue.take(MAX_PIECE_BYTES);
  }
  if (queue.length > 0) yield queue.take(queue.length);
}

async function* resumed(taken: Buffer[], rest: AsyncGenerator<Buffer>): AsyncIterable<Buffer> {
  try {
    for (let piece = taken.shift(); piece; piece = taken.shift()) yield piece;
    yield* rest;
  } finally {
    await rest.return(undefined);
  }
}
