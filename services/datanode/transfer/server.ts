import { Channel, Op } from '../../../shared/hdfs/transfer/channel.ts';
import type { Connection, Listener } from '../../../shared/host/host.ts';
import { IOException, UnsupportedOperationException } from '../../../shared/protocol/exceptions.ts';
import { CopyBlock, ReplaceBlock } from '../../../shared/protocol/hdfs/moves.ts';
import {
  ChecksumBlock,
  ReadBlock,
  TransferBlock,
  WriteBlock,
} from '../../../shared/protocol/hdfs/transfer.ts';
import { asError, hasCode } from '../../../shared/util/errors.ts';
import type { DataNode } from '../context.ts';
import { checksumBlock } from './checksum-block.ts';
import { transferBlock } from './copy-block.ts';
import { copyBlock, replaceBlock } from './move-block.ts';
import { readBlock } from './read-block.ts';
import { refuse } from './responses.ts';
import { writeBlock } from './write-block.ts';

/** Each answers the client itself, and throws only when its connection is of no more use. */
type Operation = (node: DataNode, channel: Channel) => Promise<void>;

const OPERATIONS: Partial<Record<number, Operation>> = {
  [Op.writeBlock]: async (node, channel) => writeBlock(node, channel, await channel.receive(WriteBlock)),
  [Op.readBlock]: async (node, channel) => readBlock(node, channel, await channel.receive(ReadBlock)),
  [Op.replaceBlock]: async (node, channel) =>
    replaceBlock(node, channel, await channel.receive(ReplaceBlock)),
  [Op.copyBlock]: async (node, channel) => copyBlock(node, channel, await channel.receive(CopyBlock)),
  [Op.blockChecksum]: async (node, channel) =>
    checksumBlock(node, channel, await channel.receive(ChecksumBlock)),
  [Op.transferBlock]: async (node, channel) =>
    transferBlock(node, channel, await channel.receive(TransferBlock)),
};

const UNSUPPORTED_OPS: Partial<Record<number, string>> = {
  87: 'REQUEST_SHORT_CIRCUIT_FDS',
  88: 'RELEASE_SHORT_CIRCUIT_FDS',
  89: 'REQUEST_SHORT_CIRCUIT_SHM',
  90: 'BLOCK_GROUP_CHECKSUM',
};

/** Listens for block reads and writes. */
export function serveTransfers(node: DataNode): Promise<Listener> {
  const { host, settings, connections } = node;

  async function serve(connection: Connection): Promise<void> {
    // The Rust client shuts its sending side after the last packet, before it has read the acks.
    connection.allowHalfOpen();
    const channel = new Channel(host.clock, connection, settings.socketTimeoutMs);
    try {
      if (connections.add(connection).size <= settings.maxConnections) await runOperations(node, channel);
      else
        refuse(
          channel,
          IOException(`${node.name} has reached its limit of ${settings.maxConnections} connections`),
        );
      channel.end();
    } catch (error) {
      // Readers hang up whenever they have seen enough.
      const level = hasCode(error, 'EOF') || hasCode(error, 'ECONNRESET') ? 'debug' : 'warn';
      host.log[level](
        { peer: connection.remoteIp, reason: asError(error).message },
        'A transfer was cut short',
      );
      channel.destroy();
    } finally {
      connections.delete(connection);
    }
  }

  return host.network.listen(settings.transferPort, (connection) => void serve(connection));
}

async function runOperations(node: DataNode, channel: Channel): Promise<void> {
  for (let op: number | undefined = await channel.receiveOp(); op !== undefined;) {
    const operation = OPERATIONS[op];
    if (!operation) {
      const name = UNSUPPORTED_OPS[op] ?? op;
      return refuse(channel, UnsupportedOperationException(`Operation ${name} is not supported`));
    }
    await operation(node, channel);
    op = op === Op.readBlock ? await nextOp(node, channel) : undefined;
  }
}

/** Readers come back on the same connection, if they are quick. */
async function nextOp({ settings }: DataNode, channel: Channel): Promise<number | undefined> {
  channel.setTimeoutMs(settings.keepAliveMs);
  const op = await channel.receiveOp().catch(() => undefined);
  channel.setTimeoutMs(settings.socketTimeoutMs);
  return op;
}
