import { verifyChecksums } from '../../../shared/hdfs/transfer/checksums.ts';
import { IOException } from '../../../shared/protocol/exceptions.ts';
import {
  DiskOutOfSpaceException,
  ReplicaAlreadyExistsException,
  ReplicaNotFoundException,
} from '../../../shared/protocol/hdfs/exceptions.ts';
import type { Checksum } from '../../../shared/protocol/hdfs/transfer.ts';
import type { StorageType } from '../../../shared/protocol/hdfs/types.ts';
import { KeyedLock } from '../../../shared/util/keyed-lock.ts';
import { copyToVolume } from './copy-to-volume.ts';
import { EMPTY_EXTENT, type Extent, type Label, type State } from './label.ts';
import { type BlockVersion, blockName, Replica } from './replica.ts';
import type { ReplicaFile } from './replica-file.ts';
import { prefixOf, readPackets } from './replica-reader.ts';
import { ReplicaWriter } from './replica-writer.ts';
import { salvage } from './salvage.ts';
import type { Volume } from './volume.ts';

export type Creation = BlockVersion &
  Readonly<{
    state: 'BEING_WRITTEN' | 'TEMPORARY';
    checksum: Checksum;
    storageType: StorageType;
    storageId?: string;
  }>;

/** What a replica must be like to be written further, and the stamp that it then gets. */
export type Reopening = BlockVersion &
  Readonly<{ states: readonly State[]; minLength: number; maxLength: number; newGenerationStamp: number }>;

/** Every replica of this DataNode, and the steps from one state to another. */
export class ReplicaStore {
  readonly #replicas = new Map<number, Replica>();
  /** Each step renames the replica's file, so it must overlap neither another nor the opening of the file. */
  readonly #lock = new KeyedLock<number>();
  /** Two moves of one replica would write to the same temporary file. */
  readonly #moving = new Set<number>();

  private constructor(readonly volumes: readonly Volume[]) {}

  static async load(volumes: readonly Volume[]): Promise<ReplicaStore> {
    const store = new ReplicaStore(volumes);
    // Of two equal replicas the later one stays, and that must not be the one that was never synced.
    const ramDisks = volumes.filter(({ type }) => type === 'RAM_DISK');
    for (const volume of new Set([...ramDisks, ...volumes])) {
      for (const label of await volume.load()) await store.#adopt(volume, label);
    }
    const [first] = volumes;
    if (first && volumes.every(({ isFailed }) => isFailed)) throw await first.failed;
    return store;
  }

  blockIds(): IterableIterator<number> {
    return this.#replicas.keys();
  }

  blockIdsOn(volume: Volume): number[] {
    return [...this.#replicas.keys()].filter((blockId) => this.#replicas.get(blockId)?.volume === volume);
  }

  /** The one of that type with the most room, if that is enough. */
  volumeWithRoom(type: StorageType, sizeBytes: number): Volume | undefined {
    return this.volumes
      .filter((volume) => volume.type === type && !volume.isFailed && volume.remainingBytes >= sizeBytes)
      .sort((a, b) => b.remainingBytes - a.remainingBytes)[0];
  }

  /** Undefined also for a copy that is still arriving, and for a replica that is as good as deleted. */
  get(blockId: number): Replica | undefined {
    const replica = this.#replicas.get(blockId);
    return replica?.label.state === 'TEMPORARY' || replica?.doomed ? undefined : replica;
  }

  /** The replica of this version of the block, or of a newer one. */
  find(block: BlockVersion): Replica {
    const replica = this.get(block.blockId);
    if (replica && replica.label.generationStamp >= block.generationStamp) return replica;
    const instead = replica ? `: this node has ${replica}` : '';
    throw ReplicaNotFoundException(`Replica not found for ${blockName(block)}${instead}`);
  }

  /** The caller closes the file. */
  openForReading(block: BlockVersion): Promise<Readonly<{ replica: Replica; file: ReplicaFile }>> {
    return this.#lock.run(block.blockId, async () => {
      const replica = this.find(block);
      if (replica.visibleLength < 0) throw IOException(`${replica} is not readable`);
      return { replica, file: await replica.volume.open(replica.label, 'read') };
    });
  }

  create(creation: Creation): Promise<ReplicaWriter> {
    const { blockId, generationStamp, state, checksum } = creation;
    return this.#lock.run(blockId, async () => {
      const old = this.#replicas.get(blockId);
      if (old) {
        if (!old.doomed && !givesWayTo(old.label, creation))
          throw ReplicaAlreadyExistsException(`${old} already exists`);
        await this.#remove(old);
      }
      const label = { blockId, generationStamp, state, checksum, committed: EMPTY_EXTENT };
      const replica = new Replica(this.#volumeFor(creation), label);
      const file = await replica.volume.open(label, 'create');
      this.#replicas.set(blockId, replica);
      return new ReplicaWriter(replica, file, []);
    });
  }

  /** For an append or a pipeline's recovery. Takes the replica from any earlier writer. */
  reopen(reopening: Reopening): Promise<ReplicaWriter> {
    return this.#lock.run(reopening.blockId, async () => {
      const replica = this.find(reopening);
      checkReopening(replica, reopening);
      await replica.writer?.evict();

      // Only the pipeline's last node verifies packets, so bytes that it never acknowledged may be damaged.
      const committed = replica.acknowledged;
      const file = await replica.volume.open(replica.label, 'update');
      try {
        const partialChunk = await readPartialChunk(file, committed);
        const generationStamp = reopening.newGenerationStamp;
        // A crash during a cut leaves bytes past the end, which the next crash must not salvage.
        if (replica.label.state === 'FINALIZED') await file.truncate(committed.length);
        await relabel(replica, file, { state: 'BEING_WRITTEN', generationStamp, committed }, true);
        replica.stored = committed;
        await file.truncate(committed.length);
        return new ReplicaWriter(replica, file, partialChunk);
      } catch (error) {
        await file.close();
        throw error;
      }
    });
  }

  /** Begins a recovery: takes the replica from its writer, and makes `stored` all of it that is sound. */
  freeze(blockId: number, recoveryId: number): Promise<Replica | undefined> {
    return this.#lock.run(blockId, async () => {
      const replica = this.get(blockId);
      if (!replica) return undefined;
      if (recoveryId <= Math.max(replica.recoveryId, replica.label.generationStamp)) {
        throw IOException(`${replica} is newer than recovery ${recoveryId}`);
      }
      replica.recoveryId = recoveryId;
      await replica.writer?.evict();
      const { volume, label, acknowledged } = replica;
      if (label.state === 'BEING_WRITTEN') replica.stored = await salvageFrom(volume, label, acknowledged);
      return replica;
    });
  }

  /** Ends the recovery that froze the replica: finalizes it at this length, with the recovery's id as its stamp. */
  cut(blockId: number, recoveryId: number, length: number): Promise<Replica> {
    return this.#lock.run(blockId, async () => {
      const replica = this.get(blockId);
      if (replica?.recoveryId !== recoveryId) {
        throw IOException(`Block ${blockId} was not frozen by recovery ${recoveryId}`);
      }
      const file = await replica.volume.open(replica.label, 'update');
      try {
        const committed = await prefixOf(file, replica.stored, length);
        await relabel(replica, file, { state: 'FINALIZED', generationStamp: recoveryId, committed }, true);
        replica.stored = committed;
        replica.acknowledged = committed;
        await file.truncate(length);
        return replica;
      } finally {
        await file.close();
      }
    });
  }

  /** Records that the replica holds this extent, which must be flushed, and is now in this state. */
  commit(writer: ReplicaWriter, state: State, committed: Extent, durable: boolean): Promise<void> {
    const { replica, file } = writer;
    return this.#lock.run(replica.label.blockId, async () => {
      writer.checkOpen();
      // What an earlier commit made durable must not come to depend on bytes that are not.
      await relabel(replica, file, { state, committed }, durable || replica.label.committed.length > 0);
      if (state === 'FINALIZED') writer.acknowledge(committed);
    });
  }

  /** Ends a write, finished or not. An unfinished replica stays for recovery, but an unfinished copy goes. */
  release(writer: ReplicaWriter): Promise<void> {
    const { replica } = writer;
    return this.#lock.run(replica.label.blockId, async () => {
      await writer.close();
      const isCurrent = this.#replicas.get(replica.label.blockId) === replica;
      if (isCurrent && (replica.label.state === 'TEMPORARY' || replica.doomed)) await this.#remove(replica);
    });
  }

  /** Spares a replica with a newer stamp. */
  delete({ blockId, generationStamp }: BlockVersion): Promise<void> {
    return this.#lock.run(blockId, async () => {
      const replica = this.#replicas.get(blockId);
      if (!replica || replica.label.generationStamp > generationStamp) return;
      // A writer whose file was deleted is to hear that from the NameNode, and not to blame this node.
      if (replica.writer && replica.label.state !== 'TEMPORARY') replica.doomed = true;
      else await this.#remove(replica);
    });
  }

  /** Forgets the replica if its volume has failed. */
  writeOff(blockId: number): Promise<void> {
    return this.#lock.run(blockId, async () => {
      const replica = this.#replicas.get(blockId);
      if (replica?.volume.isFailed) await this.#remove(replica);
    });
  }

  /** Moves a finalized replica, which `file` is open on, to another volume. It stays readable throughout. */
  async move(replica: Replica, file: ReplicaFile, target: Volume): Promise<void> {
    const { label } = replica;
    const temporary: Label = { ...label, state: 'TEMPORARY', committed: EMPTY_EXTENT };
    if (this.#moving.has(label.blockId)) throw IOException(`${replica} is being moved already`);
    if (replica.volume === target)
      throw ReplicaAlreadyExistsException(`${replica} is on that volume already`);
    this.#moving.add(label.blockId);
    try {
      await copyToVolume(file, label.committed, target, temporary);
      await this.#lock.run(label.blockId, async () => {
        if (label.state !== 'FINALIZED' || this.get(label.blockId)?.label !== label) {
          throw IOException(`${blockName(label)} changed while it was being moved`);
        }
        await target.relabel(temporary, label);
        await target.syncLabels();
        this.#replicas.set(label.blockId, new Replica(target, { ...label }));
        await replica.volume.remove(label);
      });
    } catch (error) {
      await target.remove(temporary);
      throw error;
    } finally {
      this.#moving.delete(label.blockId);
    }
  }

  async #adopt(volume: Volume, label: Label): Promise<void> {
    // A power loss can bring back a replica that was deleted before a newer one was stored.
    const rival = this.#replicas.get(label.blockId);
    if (label.state === 'TEMPORARY' || (rival && !outranks(label, rival.label))) return volume.remove(label);
    if (rival) await this.#remove(rival);
    const extent = label.state === 'FINALIZED' ? label.committed : await salvageFrom(volume, label);
    this.#replicas.set(label.blockId, new Replica(volume, label, extent));
  }

  async #remove(replica: Replica): Promise<void> {
    await replica.writer?.evict();
    await replica.volume.remove(replica.label);
    this.#replicas.delete(replica.label.blockId);
  }

  #volumeFor({ storageId, storageType }: Creation): Volume {
    const withRoom = this.volumes.filter(({ remainingBytes }) => remainingBytes > 0);
    const named = this.volumes.find((candidate) => candidate.storageId === storageId);
    // Some clients name neither, and then ask for DISK without meaning it.
    const volume =
      withRoom.find((candidate) => candidate === named) ??
      this.volumeWithRoom(named?.type ?? storageType, 1) ??
      (named ? undefined : withRoom.find(({ type }) => type !== 'RAM_DISK'));
    if (volume) return volume;
    throw DiskOutOfSpaceException(
      `Out of space: no working ${named?.type ?? storageType} volume has any room`,
    );
  }
}

function outranks(label: Label, rival: Label): boolean {
  if (label.generationStamp !== rival.generationStamp) return label.generationStamp > rival.generationStamp;
  return label.state === 'FINALIZED';
}

function givesWayTo(old: Label, creation: Creation): boolean {
  if (old.state === 'TEMPORARY') return old.generationStamp <= creation.generationStamp;
  // Java starts a block afresh under a newer stamp when its first pipeline could not be set up.
  const mayBeReplaced = old.state !== 'FINALIZED' || creation.state === 'TEMPORARY';
  return mayBeReplaced && old.generationStamp < creation.generationStamp;
}

function checkReopening(
  replica: Replica,
  { states, minLength, maxLength, newGenerationStamp }: Reopening,
): void {
  const { state, generationStamp } = replica.label;
  const { length } = replica.acknowledged;
  if (!states.includes(state)) throw IOException(`${replica} is not ${states.join(' or ')}`);
  // An equal stamp is fine: the Go and Rust clients append without asking for a new one.
  if (generationStamp > newGenerationStamp)
    throw IOException(`${replica} is newer than ${newGenerationStamp}`);
  if (replica.recoveryId > newGenerationStamp) throw IOException(`${replica} is under recovery`);
  if (length < minLength || length > maxLength) {
    throw IOException(`${replica} does not have between ${minLength} and ${maxLength} bytes`);
  }
}

/** The bytes reach the disk before the name that vouches for them. */
async function relabel(
  replica: Replica,
  file: ReplicaFile,
  changes: Partial<Label>,
  durable: boolean,
): Promise<void> {
  const label = { ...replica.label, ...changes };
  if (durable) await file.sync();
  await replica.volume.relabel(replica.label, label);
  replica.label = label;
  if (durable) await replica.volume.syncLabels();
}

async function readPartialChunk(file: ReplicaFile, extent: Extent): Promise<readonly Buffer[]> {
  for await (const packet of readPackets(file, extent, extent.length, extent.length)) {
    verifyChecksums(file.checksum, packet);
    return packet.data;
  }
  return [];
}

async function salvageFrom(volume: Volume, label: Label, trusted = label.committed): Promise<Extent> {
  const file = await volume.open(label, 'read');
  try {
    return await salvage(file, trusted);
  } finally {
    await file.close();
  }
}
