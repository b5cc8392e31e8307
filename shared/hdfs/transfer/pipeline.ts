import { formatAddress } from '../../host/address.ts';
import type { Host } from '../../host/host.ts';
import { type PipelineAck, TransferBlock, WriteBlock } from '../../protocol/hdfs/transfer.ts';
import type { DatanodeInfo, StorageType } from '../../protocol/hdfs/types.ts';
import { asError, invariant } from '../../util/errors.ts';
import { Channel, Op, OperationError, transferAddress } from './channel.ts';

const TIMEOUT_EXTENSION_MS = 5000;

/** The nodes that a block passes through, in order, and where each is to store it. */
export type Route = Readonly<{
  targets: readonly DatanodeInfo[];
  targetStorageTypes: readonly StorageType[];
  targetStorageIds: readonly string[];
}>;

/** Unlike on the wire, the route here starts with the node that is dialled. */
export type PipelineRequest = Omit<WriteBlock, keyof Route | 'storageType' | 'storageId'> & Route;

/** A pipeline has failed, and the node at `badIndex` is to blame. */
export class PipelineError extends Error {
  override readonly name = 'PipelineError';

  constructor(
    readonly badIndex: number,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Each node waits longer than those after it, so the one next to a silent node is the one to name it. */
export function pipelineTimeoutMs(timeoutMs: number, nodeCount: number): number {
  return timeoutMs + nodeCount * TIMEOUT_EXTENSION_MS;
}

async function requestWrite(host: Host, request: PipelineRequest, timeoutMs: number): Promise<Channel> {
  const [first, ...targets] = request.targets;
  const [storageType, ...targetStorageTypes] = request.targetStorageTypes;
  const [storageId, ...targetStorageIds] = request.targetStorageIds;
  invariant(first, 'a pipeline has no nodes');
  const channel = await Channel.open(host, first, pipelineTimeoutMs(timeoutMs, request.targets.length));
  const route = { storageType, storageId, targets, targetStorageTypes, targetStorageIds };
  channel.sendOp(Op.writeBlock, WriteBlock, { ...request, ...route });
  return channel;
}

/**
 * Resolves once every node is ready: send packets down the channel, and receive a `PipelineAck` for each.
 * Rejects with a `PipelineError`, whose cause is an `OperationError` if a node refused.
 */
export async function openPipeline(
  host: Host,
  request: PipelineRequest,
  timeoutMs: number,
): Promise<Channel> {
  let channel: Channel | undefined;
  try {
    channel = await requestWrite(host, request, timeoutMs);
    await channel.receiveSuccess();
    return channel;
  } catch (cause) {
    channel?.destroy();
    const links = request.targets.map((node) => formatAddress(transferAddress(node)));
    const badLink = cause instanceof OperationError ? cause.response.firstBadLink : undefined;
    const badIndex = Math.max(links.indexOf(badLink ?? ''), 0);
    const message = `DataNode ${links[badIndex]} could not take the block: ${asError(cause).message}`;
    throw new PipelineError(badIndex, message, { cause });
  }
}

/** Throws a `PipelineError` if the ack reports a failure. The last node that failed is the one to blame. */
export function checkAck({ replies }: PipelineAck): void {
  const badIndex = replies.findLastIndex((status) => status !== 'SUCCESS');
  if (badIndex < 0) return;
  throw new PipelineError(badIndex, `Node ${badIndex + 1} of the pipeline answered ${replies[badIndex]}`);
}

/** Has a survivor of a broken pipeline copy its replica to the node that replaces the lost one. */
export async function transferReplica(
  host: Host,
  source: DatanodeInfo,
  request: TransferBlock,
  timeoutMs: number,
): Promise<void> {
  const channel = await Channel.open(host, source, pipelineTimeoutMs(timeoutMs, 1 + request.targets.length));
  try {
    channel.sendOp(Op.transferBlock, TransferBlock, request);
    await channel.receiveSuccess();
  } finally {
    channel.destroy();
  }
}
