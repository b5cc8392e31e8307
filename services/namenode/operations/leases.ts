import {
  AlreadyBeingCreatedException,
  RecoveryInProgressException,
} from '../../../shared/protocol/hdfs/exceptions.ts';
import type { Block } from '../state/block.ts';
import type { File } from '../state/inode.ts';
import type { Context } from './operation.ts';

/** After this long without a renewal, another client may have a file recovered. Clients rely on the figure. */
const SOFT_LIMIT_MS = 60_000;

type Purpose = 'CREATE_FILE' | 'APPEND_FILE' | 'TRUNCATE_FILE';

export function failedTo({ call }: Context, purpose: Purpose, file: File, clientName: string): string {
  return `Failed to ${purpose} ${file.path} for ${clientName} on ${call.caller.ip} because`;
}

/** Throws if the file is open. A lease past its soft limit is recovered first, which may close it at once. */
export function checkClosed(context: Context, purpose: Purpose, file: File, clientName: string): void {
  const { writer } = file;
  if (!writer) return;
  const failure = failedTo(context, purpose, file, clientName);
  const holder = `${writer.clientName} on ${writer.clientIp}`;
  if (writer.clientName === clientName) {
    throw AlreadyBeingCreatedException(`${failure} ${clientName} is already the current lease holder.`);
  }
  const renewedAtMs = context.state.leases.byClient.get(writer.clientName)?.renewedAtMs ?? 0;
  if (context.nowMs() - renewedAtMs > SOFT_LIMIT_MS) {
    if (context.leaseRecovery.recover(file, writer)) return;
    throw RecoveryInProgressException(`${failure} lease recovery is in progress. Try again later.`);
  }
  throw writer.recovery
    ? RecoveryInProgressException(`${failure} another recovery is in progress by ${holder}`)
    : AlreadyBeingCreatedException(`${failure} this file lease is currently owned by ${holder}`);
}

/** Stores where a block is being written. After a restart, reports can't tell a recovery whom else to wait for. */
export function notePipeline(context: Context, block: Block): void {
  const nodeUuids = context.pipelines.members(block).map(({ node }) => node.id.datanodeUuid);
  if (nodeUuids.length === 0) return;
  context.commit({ kind: 'notePipeline', fileId: block.file.id, blockId: block.id, nodeUuids });
}
