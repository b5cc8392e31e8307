import type { Address } from '../../../shared/host/host.ts';
import { sleep, withTimeout } from '../../../shared/host/time.ts';
import {
  type Commands,
  DatanodeProtocol,
  type Deletion,
  type StorageReport,
} from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import { InconsistentFSStateException } from '../../../shared/protocol/hdfs/exceptions.ts';
import type { DatanodeId, LocatedBlock } from '../../../shared/protocol/hdfs/types.ts';
import type { Token } from '../../../shared/protocol/security.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import { mayReject } from '../../../shared/util/promises.ts';
import type { DataNode } from '../context.ts';
import { blockName } from '../storage/replica.ts';
import { replicateBlock } from '../transfer/copy-block.ts';
import { takeRecoveryStep } from './recovery.ts';

const FIRST_RETRY_MS = 20;
const LONGEST_RETRY_MS = 1000;
/** An answer that is this much overdue means that the link is lost. */
const OVERDUE_MS = 10_000;

export type Registration = Readonly<{ address: Address; token: Token; id: DatanodeId; rack: string }>;

type NameNode = RpcClient<DatanodeProtocol>;

/** Keeps this DataNode registered with its NameNode, and carries out the NameNode's commands. */
export class NameNodeLink {
  readonly #registered = Promise.withResolvers<void>();
  #epoch = 0;
  #failuresInARow = 0;
  #deleting: Promise<void> = Promise.resolve();

  constructor(
    private readonly node: DataNode,
    private readonly registration: Registration,
  ) {}

  /** Resolves when the first full report is taken. The link lives on after that. */
  start(): Promise<void> {
    this.#keepConnected().catch((error) => {
      this.node.host.log.error({ reason: String(error) }, 'The NameNode refuses this DataNode');
      this.#registered.reject(error);
    });
    return mayReject(this.#registered.promise);
  }

  async #keepConnected(): Promise<never> {
    const { host, reporter } = this.node;
    const { address, token } = this.registration;
    for (;;) {
      const nameNode = new RpcClient(host, DatanodeProtocol, { address, token });
      try {
        await this.#runSession(nameNode);
      } catch (error) {
        if (InconsistentFSStateException.is(error)) throw error;
        if (this.#failuresInARow === 0) host.log.warn({ reason: String(error) }, 'No link to the NameNode');
      } finally {
        reporter.endSession();
        nameNode.close();
      }
      await sleep(host.clock, Math.min(FIRST_RETRY_MS * 2 ** this.#failuresInARow++, LONGEST_RETRY_MS));
    }
  }

  async #runSession(nameNode: NameNode): Promise<void> {
    const { host, identity, reporter } = this.node;
    const { id, rack } = this.registration;
    // A doomed replica must not be reported: the NameNode might count on it, and delete another instead.
    await this.#deleting;
    const request = { id, rack, storages: await this.#storages(), clusterId: identity.clusterId };
    const session = await withTimeout(
      host.clock,
      OVERDUE_MS,
      'registering',
      nameNode.call('register', request),
    );
    this.#epoch = Math.max(this.#epoch, session.epoch);
    await identity.join(session.clusterId);

    const reports = reporter.runSession(
      (report) => nameNode.call('reportReplicas', report),
      () => {
        host.log.info({ id, epoch: session.epoch }, 'Registered with the NameNode');
        this.#failuresInARow = 0;
        this.#registered.resolve();
      },
    );
    await Promise.all([reports, this.#keepHeartbeatOpen(nameNode, session.heartbeatIntervalMs)]);
  }

  async #keepHeartbeatOpen(nameNode: NameNode, intervalMs: number): Promise<never> {
    for (;;) {
      const heartbeat = nameNode.call('heartbeat', {
        storages: await this.#storages(),
        transferCount: this.node.connections.size,
      });
      this.#obey(
        nameNode,
        await withTimeout(this.node.host.clock, intervalMs + OVERDUE_MS, 'on a heartbeat', heartbeat),
      );
    }
  }

  #storages(): Promise<StorageReport[]> {
    return Promise.all(this.node.store.volumes.map((volume) => volume.report()));
  }

  #obey(nameNode: NameNode, { epoch, recoverySteps, deletions, copies, balancerBandwidth }: Commands): void {
    if (epoch < this.#epoch) return;
    this.#epoch = epoch;
    if (balancerBandwidth !== undefined) this.node.moveThrottle.bytesPerSecond = balancerBandwidth;
    if (deletions.length > 0) this.#deleting = this.#deleting.then(() => this.#delete(deletions));
    for (const copy of copies) void this.#replicate(copy);
    for (const step of recoverySteps) {
      // The call fails only if the session has ended, and then the NameNode no longer waits for it.
      mayReject(
        takeRecoveryStep(this.node, step).then((outcome) => nameNode.call('reportRecovery', outcome)),
      );
    }
  }

  /** One at a time, which leaves the disk free for clients. */
  async #delete(deletions: readonly Deletion[]): Promise<void> {
    const { host, store, reporter } = this.node;
    for (const block of deletions) {
      await store.delete(block).catch((error) => {
        host.log.error({ block: blockName(block), reason: String(error) }, 'Could not delete a replica');
      });
      reporter.deletionEnded(block.blockId);
    }
  }

  async #replicate(command: LocatedBlock): Promise<void> {
    const { host, reporter } = this.node;
    try {
      await replicateBlock(this.node, command);
    } catch (error) {
      host.log.warn({ block: blockName(command.block), reason: String(error) }, 'Could not copy a replica');
      reporter.copyFailed(command.block.blockId);
    }
  }
}
