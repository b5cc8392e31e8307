import { IOException } from '../../protocol/exceptions.ts';
import type { WriteStage } from '../../protocol/hdfs/transfer.ts';
import type { DatanodeInfo, ExtendedBlock, LocatedBlock, StorageType } from '../../protocol/hdfs/types.ts';
import type { Token } from '../../protocol/security.ts';
import { asError, invariant } from '../../util/errors.ts';
import { blockName, nodeName } from '../status.ts';
import type { Channel } from '../transfer/channel.ts';
import { openPipeline, PipelineError, type Route, transferReplica } from '../transfer/pipeline.ts';
import type { OpenFile } from './open-file.ts';

const REPLACEMENT_ATTEMPTS = 3;
/** The slowest copy that is waited for. Hadoop allows about the same. */
const SLOWEST_COPY_BYTES_PER_MS = 2500;

type Member = Readonly<{ node: DatanodeInfo; storageType: StorageType; storageId: string }>;

/** How far a block had come when its pipeline broke. */
export type Progress = Readonly<{ ackedBytes: number; sentBytes: number; closing: boolean }>;

/** The DataNodes that one block is written to. It mends itself when one of them fails. */
export class Pipeline {
  #block: ExtendedBlock;
  #members: Member[];
  readonly #failed: DatanodeInfo[] = [];

  private constructor(
    private readonly file: OpenFile,
    located: LocatedBlock,
  ) {
    this.#block = located.block;
    this.#members = membersOf(located);
  }

  /** Adds a block to the file. One whose nodes cannot all be reached is given back for another. */
  static async forNewBlock(
    file: OpenFile,
    previous: ExtendedBlock | undefined,
  ): Promise<{ pipeline: Pipeline; channel: Channel }> {
    for (let retries = 0; ; retries++) {
      const located = await file.addBlock(previous);
      const pipeline = new Pipeline(file, located);
      try {
        const channel = await pipeline.#connect('PIPELINE_SETUP_CREATE', located.blockToken, 0, 0);
        return { pipeline, channel };
      } catch (error) {
        if (!(error instanceof PipelineError)) throw error;
        await file.abandonBlock(located.block, pipeline.#blame(error));
        if (retries >= file.session.settings.blockSetupRetries) {
          throw IOException(`Unable to create new block. ${error.message}`);
        }
      }
    }
  }

  /** Opens the replicas of a file's last block again, under a new generation stamp. */
  static async forAppend(
    file: OpenFile,
    located: LocatedBlock,
  ): Promise<{ pipeline: Pipeline; channel: Channel }> {
    const { block, locations } = located;
    if (locations.length === 0)
      throw IOException(`Unable to retrieve blocks locations for last block ${blockName(block)}`);
    const pipeline = new Pipeline(file, located);
    const channel = await pipeline.#renew('PIPELINE_SETUP_APPEND', block.numBytes).catch((error) => {
      if (!(error instanceof PipelineError)) throw error;
      return pipeline.#rebuild(error, 'PIPELINE_SETUP_APPEND_RECOVERY', block.numBytes);
    });
    return { pipeline, channel };
  }

  hosts(): string[] {
    return this.#members.map(({ node }) => node.id.hostName);
  }

  /** Its length is what had been acknowledged at the last recovery. */
  get block(): ExtendedBlock {
    return this.#block;
  }

  /**
   * Drops the node at fault, may recruit another, and gives the replicas a new generation stamp, which marks the
   * dropped one as stale. Then every unacknowledged packet must be sent again, unless the block was closing.
   */
  recover(failure: PipelineError, { ackedBytes, sentBytes, closing }: Progress): Promise<Channel> {
    const stage = closing ? 'PIPELINE_CLOSE_RECOVERY' : 'PIPELINE_SETUP_STREAMING_RECOVERY';
    this.#block = { ...this.#block, numBytes: ackedBytes };
    return this.#rebuild(failure, stage, sentBytes);
  }

  async #rebuild(firstFailure: PipelineError, stage: WriteStage, sentBytes: number): Promise<Channel> {
    // Replacements that keep failing must not be recruited for ever.
    const maxAttempts = this.#members.length + this.file.session.settings.recoveryRetries;
    let failure = firstFailure;
    for (let attempt = 0; attempt < maxAttempts; attempt++) {
      this.#drop(failure);
      if (this.#needsReplacement()) await this.#recruit(sentBytes);
      try {
        return await this.#renew(stage, sentBytes);
      } catch (error) {
        if (!(error instanceof PipelineError)) throw error;
        failure = error;
      }
    }
    throw IOException(`Failing write. Tried ${maxAttempts} pipelines without success. ${failure.message}`);
  }

  /** Connects the members under a new generation stamp. */
  async #renew(stage: WriteStage, sentBytes: number): Promise<Channel> {
    const { nameNode, clientName } = this.file.session;
    const renewed = await nameNode.call('updateBlockForPipeline', { block: this.#block, clientName });
    const { generationStamp } = renewed.block.block;
    const channel = await this.#connect(stage, renewed.block.blockToken, generationStamp, sentBytes);
    try {
      await this.#install(generationStamp);
      return channel;
    } catch (error) {
      channel.destroy();
      throw error;
    }
  }

  #connect(stage: WriteStage, token: Token, newStamp: number, sentBytes: number): Promise<Channel> {
    const { host, clientName, settings } = this.file.session;
    // A DataNode reserves as much space as the header's length says.
    const block = { ...this.#block, numBytes: this.file.blockSizeBytes };
    const request = {
      header: { base: { block, token }, clientName },
      ...routeOf(this.#members),
      stage,
      pipelineSize: this.#members.length,
      minBytesReceived: this.#block.numBytes,
      maxBytesReceived: sentBytes,
      latestGenerationStamp: newStamp,
      checksum: this.file.checksum,
    };
    return openPipeline(host, request, settings.socketTimeoutMs);
  }

  async #install(generationStamp: number): Promise<void> {
    const { nameNode, clientName } = this.file.session;
    const newBlock = { ...this.#block, generationStamp };
    await nameNode.call('updatePipeline', {
      clientName,
      oldBlock: this.#block,
      newBlock,
      newNodes: this.#members.map(({ node }) => node.id),
      storageIds: this.#members.map(({ storageId }) => storageId),
    });
    this.#block = newBlock;
  }

  #blame({ badIndex, message }: PipelineError): DatanodeInfo {
    const node = this.#members[badIndex]?.node;
    if (!node) throw IOException(`The pipeline of ${this.#members.length} blames a stranger. ${message}`);
    const fields = { block: blockName(this.#block), node: nodeName(node), reason: message };
    this.file.session.host.log.warn(fields, 'A DataNode failed during a write');
    return node;
  }

  #drop(failure: PipelineError): void {
    const node = this.#blame(failure);
    if (this.#members.length === 1) {
      throw IOException(`All datanodes [${nodeName(node)}] are bad. Aborting... ${failure.message}`);
    }
    this.#failed.push(node);
    this.#members = this.#members.toSpliced(failure.badIndex, 1);
  }

  #needsReplacement(): boolean {
    const { replaceDataNodes, replacementPolicy } = this.file.session.settings;
    const { replication, flushed } = this.file;
    const left = this.#members.length;
    if (!replaceDataNodes || replacementPolicy === 'NEVER' || left >= replication) return false;
    return replacementPolicy === 'ALWAYS' || (replication >= 3 && (flushed || left <= replication / 2));
  }

  async #recruit(sentBytes: number): Promise<void> {
    const { settings, host } = this.file.session;
    try {
      if (await this.#addMember(sentBytes)) return;
      const least = settings.replacementMinReplication;
      if (least > 0 && this.#members.length >= least) return;
      throw IOException(
        'Failed to replace a bad datanode on the existing pipeline due to no more good datanodes being ' +
          `available to try. The current failed datanode replacement policy is ${settings.replacementPolicy}, ` +
          "and a client may configure this via 'dfs.client.block.write.replace-datanode-on-failure.policy' " +
          'in its configuration.',
      );
    } catch (err) {
      if (!settings.replacementIsBestEffort) throw err;
      host.log.warn({ err }, 'Going on without a replacement for a DataNode');
    }
  }

  /** Has a survivor copy its replica to a new node. False when the cluster has none to spare. */
  async #addMember(sentBytes: number): Promise<boolean> {
    const { nameNode, host, clientName, settings } = this.file.session;
    const { targets: existings, targetStorageIds: existingStorageIds } = routeOf(this.#members);
    const survivors = new Set(existings.map(({ id }) => id.datanodeUuid));
    const excludes = [...this.#failed];
    const timeoutMs = settings.socketTimeoutMs + sentBytes / SLOWEST_COPY_BYTES_PER_MS;
    for (let attempt = 1; ; attempt++) {
      const { block: offer } = await nameNode.call('getAdditionalDatanode', {
        ...this.file.identity,
        block: this.#block,
        existings,
        existingStorageIds,
        excludes,
        numAdditionalNodes: 1,
      });
      const members = membersOf(offer);
      const recruit = members.find(({ node }) => !survivors.has(node.id.datanodeUuid));
      if (!recruit) return false;
      const source = existings[(attempt - 1) % existings.length];
      invariant(source, 'a pipeline has no nodes');
      try {
        const header = { base: { block: this.#block, token: offer.blockToken }, clientName };
        await transferReplica(host, source, { header, ...routeOf([recruit]) }, timeoutMs);
        this.#members = members;
        return true;
      } catch (error) {
        if (attempt === REPLACEMENT_ATTEMPTS)
          throw IOException(`Failed to add a node: ${asError(error).message}`);
        excludes.push(recruit.node);
      }
    }
  }
}

function membersOf({ locations, storageTypes, storageIds }: LocatedBlock): Member[] {
  return locations.map((node, index) => ({
    node,
    storageType: storageTypes[index] ?? 'DISK',
    storageId: storageIds[index] ?? '',
  }));
}

function routeOf(members: readonly Member[]): { [Key in keyof Route]: Route[Key][number][] } {
  return {
    targets: members.map(({ node }) => node),
    targetStorageTypes: members.map(({ storageType }) => storageType),
    targetStorageIds: members.map(({ storageId }) => storageId),
  };
}
