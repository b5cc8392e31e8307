import { IOException } from '../../../shared/protocol/exceptions.ts';
import type { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { NotReplicatedYetException } from '../../../shared/protocol/hdfs/exceptions.ts';
import type { ExtendedBlock } from '../../../shared/protocol/hdfs/types.ts';
import type { Answer, Request } from '../../../shared/protocol/protocol.ts';
import { invariant } from '../../../shared/util/errors.ts';
import { typesForNewBlock } from '../blocks/placement.ts';
import type { DataNode, Storage } from '../datanodes/datanode.ts';
import type { Topology } from '../datanodes/topology.ts';
import type { Block } from '../state/block.ts';
import type { File } from '../state/inode.ts';
import { policyOf } from '../state/storage-policies.ts';
import { notePipeline } from './leases.ts';
import { allBut, commitLastBlock, isSameBlock, leasedFile, nameOf } from './open-files.ts';
import type { Context } from './operation.ts';
import { checkSpaceQuota } from './quota-checks.ts';

type AddBlockRequest = Request<ClientProtocol, 'addBlock'>;

export function addBlock(context: Context, request: AddBlockRequest): Answer<ClientProtocol, 'addBlock'> {
  const { src, previous } = request;
  const { pipelines, locator, call } = context;
  context.safeMode.refuse(`Cannot add block to ${src}`);
  const file = leasedFile(context, request);
  const isRepeat = isRepeatedCall(file, previous);
  if (!isRepeat) checkMayGrow(context, file);
  // A restart forgets the pipeline that the lost reply named.
  const known = isRepeat && file.lastBlock ? pipelines.members(file.lastBlock) : [];
  const pipeline = known.length > 0 ? known : choosePipeline(context, file, request);

  if (!isRepeat) {
    commitLastBlock(context, file, previous);
    // Only now is the room that was reserved for the previous block given back.
    checkSpaceQuota(context, file, file.blockSizeBytes);
    const { lastBlockId, lastGenerationStamp } = context.state.identity.current;
    context.commit({
      kind: 'addBlock',
      fileId: file.id,
      blockId: lastBlockId + 1,
      generationStamp: lastGenerationStamp + 1,
    });
  }
  invariant(file.lastBlock, 'a file has a block once one has been added');
  pipelines.set(file.lastBlock, pipeline);
  notePipeline(context, file.lastBlock);
  return { block: locator.forWriting(file.lastBlock, pipeline, call.caller.user, file.lengthBytes) };
}

/** A writer that lost our reply names the last block but one, and the last is still empty. */
function isRepeatedCall(file: File, previous: ExtendedBlock | undefined): boolean {
  const { blocks, lastBlock } = file;
  if (isSameBlock(lastBlock, previous)) return false;
  // A client that appends to a full block is not told of it, and so names none.
  const followsFullBlock = (block: Block | undefined): boolean =>
    !previous && block?.state !== 'underConstruction' && block?.numBytes === file.blockSizeBytes;
  if (followsFullBlock(lastBlock)) return false;
  if (
    (isSameBlock(blocks.at(-2), previous) || followsFullBlock(blocks.at(-2))) &&
    lastBlock?.state === 'underConstruction' &&
    lastBlock.numBytes === 0
  ) {
    return true;
  }
  throw IOException(
    `Cannot allocate block in ${file.path}: passed 'previous' block ${nameOf(previous)} does not match ` +
      `actual last block in file ${lastBlock ?? 'null'}`,
  );
}

function checkMayGrow({ settings }: Context, file: File): void {
  if (file.blocks.at(-2)?.state === 'committed')
    throw NotReplicatedYetException(`Not replicated yet: ${file.path}`);
  if (file.blocks.length >= settings.maxBlocksPerFile) {
    throw IOException(
      'File has reached the limit on maximum number of blocks (dfs.namenode.fs-limits.max-blocks-per-file): ' +
        `${file.blocks.length} >= ${settings.maxBlocksPerFile}`,
    );
  }
}

function choosePipeline(
  context: Context,
  file: File,
  { excludeNodes, favoredNodes, flags }: AddBlockRequest,
): Storage[] {
  const { placement, topology, settings, call } = context;
  const { ip } = call.caller;
  const isAllowed = allBut(excludeNodes);
  const policy = policyOf(file);
  const favoured = favoredNodes.flatMap((address) => nodeAt(topology, address) ?? []);
  const choose = (avoidedIp?: string): Storage[] =>
    placement.choose({
      types: typesForNewBlock(policy, file.replication),
      fallbacks: policy.creationFallbacks,
      favoured,
      sizeBytes: file.blockSizeBytes,
      writerIp: flags.includes('IGNORE_CLIENT_LOCALITY') ? undefined : ip,
      accepts: (node) => isAllowed(node) && node.id.ipAddr !== avoidedIp,
    });

  const remote = flags.includes('NO_LOCAL_WRITE') ? choose(ip) : [];
  const pipeline = remote.length === file.replication ? remote : choose();
  if (pipeline.length >= settings.minReplication) return pipeline;
  throw IOException(
    `File ${file.path} could only be written to ${pipeline.length} of the ${settings.minReplication} minReplication ` +
      `nodes. There are ${topology.ready.length} datanode(s) running and ${excludeNodes.length} node(s) are ` +
      'excluded in this operation.',
  );
}

/** Writers often know a node's host and not its port, so the host alone will do. */
function nodeAt({ ready }: Topology, address: string): DataNode | undefined {
  const knownAs = (alias: string): DataNode | undefined =>
    ready.find(({ aliases }) => aliases.includes(alias));
  return knownAs(address) ?? knownAs(address.replace(/:\d+$/, ''));
}
