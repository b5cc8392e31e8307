import { type Settings, setting } from '../../shared/config/configuration.ts';
import { durationMs, flag, list, oneOf, positiveInteger, within } from '../../shared/config/values.ts';
import { parseAddress } from '../../shared/host/address.ts';
import type { StorageType } from '../../shared/protocol/hdfs/types.ts';

function port(address: string): number {
  return parseAddress(address).port;
}

function storageTypes(value: string): StorageType[] {
  const types = list(value).map(oneOf('DISK', 'SSD', 'ARCHIVE', 'RAM_DISK'));
  if (types.length === 0) throw new Error('expected at least one storage type');
  return types;
}

export const dataNodeSettings = {
  transferPort: setting('dfs.datanode.address', port, '0.0.0.0:0'),
  ipcPort: setting('dfs.datanode.ipc.address', port, '0.0.0.0:0'),
  /** One volume for each. */
  storageTypes: setting('minidoop.datanode.storage-types', storageTypes, 'DISK'),
  /** Off in Hadoop, where a closed file may not survive a power loss. */
  syncOnClose: setting('dfs.datanode.synconclose', flag, 'true'),
  socketTimeoutMs: setting('dfs.client.socket-timeout', within(durationMs('ms'), 1), '60s'),
  keepAliveMs: setting('dfs.datanode.socket.reuse.keepalive', within(durationMs('ms'), 0), '4s'),
  maxConnections: setting('dfs.datanode.max.transfer.threads', positiveInteger, '4096'),
} as const;

export type DataNodeSettings = Settings<typeof dataNodeSettings>;
