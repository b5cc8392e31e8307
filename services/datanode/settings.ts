import { type Configuration, type Settings, setting } from '../../shared/config/configuration.ts';
import {
  durationMs,
  flag,
  list,
  oneOf,
  positiveInteger,
  sizeBytes,
  within,
} from '../../shared/config/values.ts';
import { parseAddress } from '../../shared/host/address.ts';
import type { StorageType } from '../../shared/protocol/hdfs/types.ts';

const THREE_WEEKS = '21d';
const TYPES_KEY = 'minidoop.datanode.storage-types';
const SIZE_KEY = 'minidoop.datanode.volume-size';
const RESERVED_KEY = 'dfs.datanode.du.reserved';

function port(address: string): number {
  return parseAddress(address).port;
}

const storageType = oneOf('DISK', 'SSD', 'ARCHIVE', 'RAM_DISK');

function storageTypes(value: string): StorageType[] {
  const types = list(value).map(storageType);
  if (types.length === 0) throw new Error('expected at least one storage type');
  return types;
}

/** From `[SSD]/mnt/a,/mnt/b`. The paths are ignored: a cluster keeps all of its data in its own folder. */
function tagsOfFolders(value: string): StorageType[] {
  return storageTypes(
    list(value)
      .map((folder) => /^\[(.*?)\]/.exec(folder)?.[1] || 'DISK')
      .join(),
  );
}

/** 0 means the default, as in Hadoop. */
function scanPeriodMs(value: string): number {
  return durationMs('h')(value) || durationMs('h')(THREE_WEEKS);
}

export const dataNodeSettings = {
  transferPort: setting('dfs.datanode.address', port, '0.0.0.0:0'),
  ipcPort: setting('dfs.datanode.ipc.address', port, '0.0.0.0:0'),
  /** Off in Hadoop, where a closed file may not survive a power loss. */
  syncOnClose: setting('dfs.datanode.synconclose', flag, 'true'),
  socketTimeoutMs: setting('dfs.client.socket-timeout', within(durationMs('ms'), 1), '60s'),
  keepAliveMs: setting('dfs.datanode.socket.reuse.keepalive', within(durationMs('ms'), 0), '4s'),
  maxConnections: setting('dfs.datanode.max.transfer.threads', positiveInteger, '4096'),
  /** A negative period, or a rate of 0, turns the scanner off. */
  scanPeriodMs: setting('dfs.datanode.scan.period.hours', scanPeriodMs, THREE_WEEKS),
  scanBytesPerSecond: setting('dfs.block.scanner.volume.bytes.per.second', sizeBytes, '1m'),
  lazyWriteIntervalMs: setting('dfs.datanode.lazywriter.interval.sec', within(durationMs('s'), 1), '60'),
  balancerBytesPerSecond: setting('dfs.datanode.balance.bandwidthPerSec', within(sizeBytes, 1), '100m'),
} as const;

export type DataNodeSettings = Settings<typeof dataNodeSettings>;

export type VolumeSettings = Readonly<{ type: StorageType; reservedBytes: number; maxBytes?: number }>;

/** A key that ends in a node's name, or in a storage type, wins over the plain one. */
export function readVolumeSettings(config: Configuration, nodeName: string): VolumeSettings[] {
  const own = config.get(setting(`${TYPES_KEY}.${nodeName}`, storageTypes));
  const common = config.get(setting(TYPES_KEY, storageTypes));
  const tagged = config.get(setting('dfs.datanode.data.dir', tagsOfFolders, '[DISK]'));
  const sizeUnder = (key: string, suffix: string): number | undefined => {
    const plain = config.get(setting(key, sizeBytes));
    return config.get(setting(`${key}.${suffix}`, sizeBytes)) ?? plain;
  };
  return (own ?? common ?? tagged).map((type) => ({
    type,
    reservedBytes: sizeUnder(RESERVED_KEY, type.toLowerCase()) ?? 0,
    maxBytes: sizeUnder(SIZE_KEY, nodeName),
  }));
}
