import { LAZY_PERSIST } from '../../../shared/hdfs/storage-policy.ts';
import {
  FileNotFoundException,
  IOException,
  UnsupportedOperationException,
} from '../../../shared/protocol/exceptions.ts';
import { type ClientProtocol, CreateFlag } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { FileAlreadyExistsException } from '../../../shared/protocol/hdfs/exceptions.ts';
import type { Answer, Request } from '../../../shared/protocol/protocol.ts';
import type { Block } from '../state/block.ts';
import { Directory, type File } from '../state/inode.ts';
import { policyIdOf } from '../state/storage-policies.ts';
import { checkClosed, notePipeline } from './leases.ts';
import { lookUp } from './lookup.ts';
import type { Context } from './operation.ts';
import { checkSpaceQuota } from './quota-checks.ts';
import { statusOf } from './status.ts';

export function append(
  context: Context,
  { src, clientName, flag = CreateFlag.append }: Request<ClientProtocol, 'append'>,
): Answer<ClientProtocol, 'append'> {
  const { replicas, pipelines, locator, call } = context;
  context.safeMode.refuse(`Cannot append to file${src}`);
  const file = appendableFile(context, src);
  checkClosed(context, 'APPEND_FILE', file, clientName);
  const { lastBlock } = file;
  if (lastBlock) {
    checkReplicated(context, lastBlock);
    checkSpaceQuota(context, file, file.blockSizeBytes - lastBlock.numBytes);
  }
  const wantsNewBlock = (flag & CreateFlag.newBlock) !== 0;
  const reopensLastBlock =
    !wantsNewBlock && lastBlock !== undefined && lastBlock.numBytes < file.blockSizeBytes;

  const pipeline = reopensLastBlock ? replicas.live(lastBlock) : [];
  const writer = { clientName, clientIp: call.caller.ip };
  context.commit({ kind: 'reopenFile', fileId: file.id, writer, reopensLastBlock });
  if (reopensLastBlock) {
    pipelines.set(lastBlock, pipeline);
    notePipeline(context, lastBlock);
  }
  const status = statusOf(file);
  if (!lastBlock || !(reopensLastBlock || wantsNewBlock)) return { status };
  const offset = file.lengthBytes - lastBlock.numBytes;
  return { status, block: locator.forWriting(lastBlock, pipeline, call.caller.user, offset) };
}

function appendableFile(context: Context, src: string): File {
  const path = lookUp(context, src);
  const { inode } = path;
  if (inode instanceof Directory) {
    throw FileAlreadyExistsException(`Cannot append to directory ${path}; already exists as a directory.`);
  }
  context.permissions.check(inode, 'WRITE');
  if (!inode) {
    throw FileNotFoundException(
      `Failed to append to non-existent file ${path} for client ${context.call.caller.ip}`,
    );
  }
  if (policyIdOf(inode) === LAZY_PERSIST.id) {
    throw UnsupportedOperationException(`Cannot append to lazy persist file ${path}`);
  }
  return inode;
}

function checkReplicated({ replicas, settings, topology }: Context, block: Block): void {
  const liveCount = replicas.live(block).length;
  if (liveCount >= Math.max(Math.min(settings.minReplication, topology.ready.length), 1)) return;
  throw IOException(
    `append: lastBlock=${block} of src=${block.file.path} is not sufficiently replicated yet.`,
  );
}
