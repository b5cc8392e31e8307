import { FileNotFoundException } from '../../../shared/protocol/exceptions.ts';
import { type ClientProtocol, CreateFlag } from '../../../shared/protocol/hdfs/client-protocol.ts';
import { FileAlreadyExistsException } from '../../../shared/protocol/hdfs/exceptions.ts';
import type { Request } from '../../../shared/protocol/protocol.ts';
import { invariant } from '../../../shared/util/errors.ts';
import { Directory, type Inode } from '../state/inode.ts';
import { checkClosed } from './leases.ts';
import { checkBlockSize, checkNewEntries, checkReplication } from './limits.ts';
import { lookUpTarget } from './lookup.ts';
import { checkParentExists, prepareInode } from './new-inodes.ts';
import type { Context } from './operation.ts';
import { checkNameQuota } from './quota-checks.ts';
import { fixLazyPersist } from './storage-policies.ts';

export function createFile(context: Context, request: Request<ClientProtocol, 'create'>): Inode {
  const { src, clientName, createFlag, createParent, replication, blockSize } = request;
  const writer = { clientName, clientIp: context.call.caller.ip };
  context.safeMode.refuse(`Cannot create file${src}`);
  const path = lookUpTarget(context, src);
  context.permissions.checkAddition(path);
  const existing = path.inode;
  if (existing instanceof Directory)
    throw FileAlreadyExistsException(`${path} already exists as a directory`);
  if (createFlag & CreateFlag.overwrite) context.permissions.check(existing, 'WRITE');
  if (!existing && !createParent) checkParentExists(path);
  if (!existing && !(createFlag & CreateFlag.create))
    throw FileNotFoundException(`Can't overwrite non-existent ${src}`);
  checkReplication(context, src, replication);
  checkBlockSize(context, blockSize);
  if (existing && !(createFlag & CreateFlag.overwrite)) {
    checkClosed(context, 'CREATE_FILE', existing, clientName);
    throw FileAlreadyExistsException(`${path} for client ${writer.clientIp} already exists`);
  }
  checkNewEntries(context, path);
  if (existing && context.state.snapshots.holdsInode(existing)) checkNameQuota(context, path.parent);

  if (existing) context.commit({ kind: 'remove', id: existing.id, atMs: context.nowMs() });
  const fields = prepareInode(context, path, 'file', request);
  context.commit({ kind: 'addFile', ...fields, replication, blockSizeBytes: blockSize, writer });
  const file = context.state.namespace.inodes.get(fields.id);
  invariant(file, 'a file exists once it has been added');
  fixLazyPersist(context, file, (createFlag & CreateFlag.lazyPersist) !== 0);
  return file;
}
