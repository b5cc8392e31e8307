// How a writer mends its pipeline when a DataNode in it fails.

import { FileNotFoundException, IOException } from '../../../shared/protocol/exceptions.ts';
import type { pipelineMethods } from '../../../shared/protocol/hdfs/client/writing.ts';
import type { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import {
  LeaseExpiredException,
  UnregisteredNodeException,
} from '../../../shared/protocol/hdfs/exceptions.ts';
import type { DatanodeId, ExtendedBlock } from '../../../shared/protocol/hdfs/types.ts';
import type { Answer, Request } from '../../../shared/protocol/protocol.ts';
import { typesToAdd } from '../blocks/placement.ts';
import type { Storage } from '../datanodes/datanode.ts';
import type { Block } from '../state/block.ts';
import { policyOf } from '../state/storage-policies.ts';
import { notePipeline } from './leases.ts';
import { allBut, leasedFile, nameOf } from './open-files.ts';
import { atMostOnce, type Context, type Operations } from './operation.ts';

export const pipelineOperations: Operations<typeof pipelineMethods> = {
  getAdditionalDatanode(context, request) {
    const members = request.existings.map(({ id }) => id);
    return context.rejoining.mending(members, request.numAdditionalNodes, () =>
      getAdditionalDatanode(context, request),
    );
  },

  updateBlockForPipeline(context, request) {
    const block = blockBeingWritten(context, request.block, request.clientName);
    const generationStamp = context.state.identity.current.lastGenerationStamp + 1;
    context.commit({ kind: 'issueGenerationStamp', generationStamp });
    const located = context.locator.forWriting(block, [], context.call.caller.user);
    return { block: { ...located, block: { ...request.block, generationStamp } } };
  },

  updatePipeline: (context, request) =>
    context.rejoining.mending(request.newNodes, 0, () =>
      atMostOnce(context, () => updatePipeline(context, request)),
    ),
};

function getAdditionalDatanode(
  context: Context,
  request: Request<ClientProtocol, 'getAdditionalDatanode'>,
): Answer<ClientProtocol, 'getAdditionalDatanode'> {
  const { existings, existingStorageIds, excludes, numAdditionalNodes, clientName } = request;
  context.safeMode.refuse(`Cannot add datanode; src=${request.src}`);
  const file = leasedFile(context, request);
  const block = blockBeingWritten(context, request.block, clientName);
  const survivors = storagesOf(
    context,
    existings.map(({ id }) => id),
    existingStorageIds,
  );
  const policy = policyOf(file);
  const added = context.placement.choose({
    types: typesToAdd(policy, survivors, Math.min(numAdditionalNodes, context.topology.ready.length)),
    fallbacks: policy.replicationFallbacks,
    sizeBytes: file.blockSizeBytes,
    holders: survivors.map(({ node }) => node),
    accepts: allBut(excludes),
  });
  const located = context.locator.forWriting(block, [...survivors, ...added], context.call.caller.user);
  return { block: { ...located, block: request.block } };
}

function updatePipeline(
  context: Context,
  { clientName, oldBlock, newBlock, newNodes, storageIds }: Request<ClientProtocol, 'updatePipeline'>,
): Answer<ClientProtocol, 'updatePipeline'> {
  const block = blockBeingWritten(context, oldBlock, clientName);
  checkSuccessor(context, block, newBlock);
  const members = storagesOf(context, newNodes, storageIds);
  noteDropped(context, block, members);
  context.pipelines.set(block, members);
  const { generationStamp, numBytes } = newBlock;
  context.commit({ kind: 'updateLastBlock', fileId: block.file.id, generationStamp, numBytes });
  notePipeline(context, block);
  return {};
}

function blockBeingWritten({ state, safeMode }: Context, named: ExtendedBlock, clientName: string): Block {
  const name = nameOf(named);
  safeMode.refuse(`Cannot update the pipeline of ${name}`);
  const block = state.blocks.get(named.blockId);
  if (!block) throw IOException(`${name} does not exist.`);
  // A snapshot holds the block, and finishing it broke the pipeline. Hadoop's writer hears this when it closes.
  if (!state.namespace.find(block.file.id))
    throw FileNotFoundException(`File is deleted: the file of ${name}`);
  if (block.state !== 'underConstruction')
    throw IOException(`${name} is ${block.state}, and not under construction`);
  if (block.file.writer?.recovery) throw IOException(`${name} is under recovery, and not under construction`);
  if (block.file.writer?.clientName !== clientName) {
    throw LeaseExpiredException(`Lease mismatch: ${name} is accessed by a non lease holder ${clientName}`);
  }
  return block;
}

function checkSuccessor({ state }: Context, block: Block, successor: ExtendedBlock): void {
  const { blockId, generationStamp, numBytes } = successor;
  const isNewStamp =
    generationStamp > block.generationStamp && generationStamp <= state.identity.current.lastGenerationStamp;
  if (blockId !== block.id || !isNewStamp) {
    throw IOException(
      `Cannot update ${block} to ${nameOf(successor)}: that is not a newly issued stamp of the block`,
    );
  }
  if (numBytes < block.numBytes) {
    throw IOException(
      `Cannot update ${block} (size=${block.numBytes}) to a smaller size block (size=${numBytes})`,
    );
  }
}

/** Some clients send no storage ids. */
function storagesOf(
  { topology }: Context,
  nodes: readonly DatanodeId[],
  storageIds: readonly string[],
): Storage[] {
  return nodes.map(({ datanodeUuid, ipAddr, xferPort }, index) => {
    const node = topology.byUuid.get(datanodeUuid);
    const storage =
      node?.storages.get(storageIds[index] ?? '') ??
      node?.storageFor(0) ??
      node?.storages.values().next().value;
    if (!storage) throw UnregisteredNodeException(`The DataNode at ${ipAddr}:${xferPort} is not registered`);
    return storage;
  });
}

/** A member that drops out may never report its half-written replica, which would then never be deleted. */
function noteDropped({ pipelines, replicas }: Context, block: Block, members: readonly Storage[]): void {
  const { id: blockId, generationStamp, numBytes } = block;
  for (const storage of pipelines.members(block)) {
    if (storage.node.status === 'dead' || members.some(({ node }) => node === storage.node)) continue;
    replicas.record(block, storage, { blockId, generationStamp, numBytes, state: 'BEING_WRITTEN' });
  }
}
