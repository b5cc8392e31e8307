import { type Configuration, type Settings, setting } from '../../shared/config/configuration.ts';
import {
  decimal,
  durationMs,
  flag,
  integer,
  oneOf,
  positiveInteger,
  sizeBytes,
  text,
  within,
} from '../../shared/config/values.ts';
import { accessSettings } from './access/settings.ts';

const table = {
  ...accessSettings,
  /** There is one thread all the same. This only sizes the call queue. */
  handlerCount: setting('dfs.namenode.handler.count', positiveInteger, '10'),
  superuserGroup: setting('dfs.permissions.superusergroup', text, 'supergroup'),
  accessTimePrecisionMs: setting('dfs.namenode.accesstime.precision', durationMs('ms'), '1h'),
  leaseHardLimitMs: setting('dfs.namenode.lease-hard-limit-sec', within(durationMs('s'), 1), '1200'),
  leaseRecheckIntervalMs: setting(
    'dfs.namenode.lease-recheck-interval-ms',
    within(durationMs('ms'), 1),
    '2000',
  ),
  recoveryPatienceMs: setting('minidoop.namenode.recovery-patience', within(durationMs('s'), 0), '10m'),
  listLimit: setting('dfs.ls.limit', positiveInteger, '1000'),
  openFilesLimit: setting('dfs.namenode.list.openfiles.num.responses', positiveInteger, '1000'),
  corruptFilesLimit: setting('dfs.namenode.max-corrupt-file-blocks-returned', positiveInteger, '100'),

  // What clients are told to use.
  blockSizeBytes: setting('dfs.blocksize', sizeBytes, '128m'),
  replication: setting('dfs.replication', positiveInteger, '3'),
  bytesPerChecksum: setting('dfs.bytes-per-checksum', positiveInteger, '512'),
  checksumType: setting('dfs.checksum.type', oneOf('NULL', 'CRC32', 'CRC32C'), 'CRC32C'),
  writePacketBytes: setting('dfs.client-write-packet-size', positiveInteger, '65536'),
  fileBufferBytes: setting('io.file.buffer.size', positiveInteger, '4096'),
  trashIntervalMs: setting('fs.trash.interval', durationMs('m'), '0'),
  /** 0 for the same as the interval. */
  trashCheckpointIntervalMs: setting('fs.trash.checkpoint.interval', within(durationMs('m'), 0), '0'),

  // Limits.
  minReplication: setting('dfs.namenode.replication.min', positiveInteger, '1'),
  maxReplication: setting('dfs.replication.max', positiveInteger, '512'),
  minBlockSizeBytes: setting('dfs.namenode.fs-limits.min-block-size', sizeBytes, '1m'),
  maxBlocksPerFile: setting('dfs.namenode.fs-limits.max-blocks-per-file', positiveInteger, '10000'),
  /** 0 for no limit. */
  maxNameBytes: setting('dfs.namenode.fs-limits.max-component-length', sizeBytes, '255'),
  maxSnapshotsPerFolder: setting('dfs.namenode.snapshot.max.limit', within(integer, 0), '65536'),
  maxDirectoryItems: setting('dfs.namenode.fs-limits.max-directory-items', positiveInteger, '1048576'),

  // DataNodes and their replicas.
  heartbeatIntervalMs: setting('dfs.heartbeat.interval', within(durationMs('s'), 1), '3s'),
  recheckIntervalMs: setting('dfs.namenode.heartbeat.recheck-interval', within(durationMs('ms'), 0)),
  safeModeThreshold: setting('dfs.namenode.safemode.threshold-pct', within(decimal, 0), '0.999f'),
  safeModeMinDataNodes: setting('dfs.namenode.safemode.min.datanodes', within(integer, 0), '0'),
  /** 30 s in Hadoop. */
  safeModeExtensionMs: setting('dfs.namenode.safemode.extension', within(durationMs('ms'), 0), '0'),
  staleIntervalMs: setting('dfs.namenode.stale.datanode.interval', within(durationMs('ms'), 1), '30s'),
  /** These two are off in Hadoop. */
  avoidsStaleForReads: setting('dfs.namenode.avoid.read.stale.datanode', flag, 'true'),
  avoidsStaleForWrites: setting('dfs.namenode.avoid.write.stale.datanode', flag, 'true'),
  excludeFile: setting('dfs.hosts.exclude', text, ''),
  storagePoliciesEnabled: setting('dfs.storage.policy.enabled', flag, 'true'),
  maxCopiesPerNode: setting('dfs.namenode.replication.max-streams', positiveInteger, '2'),
  copyTimeoutMs: setting(
    'dfs.namenode.reconstruction.pending.timeout-sec',
    within(durationMs('s'), 1),
    '300',
  ),
};

type Timeouts = Readonly<{
  /** A DataNode is dead once its connection has been gone this long. */
  disconnectedTimeoutMs: number;
  /** Or once it has said nothing for this long. */
  silenceTimeoutMs: number;
}>;

export type NameNodeSettings = Settings<typeof table> & Timeouts;

export function readSettings(config: Configuration): NameNodeSettings {
  const settings = config.read(table);
  // Or else a healthy node would go stale between two heartbeats.
  const staleIntervalMs = Math.max(settings.staleIntervalMs, 3 * settings.heartbeatIntervalMs);
  return { ...settings, ...timeoutsOf(settings), staleIntervalMs };
}

function timeoutsOf({ heartbeatIntervalMs, recheckIntervalMs }: Settings<typeof table>): Timeouts {
  if (recheckIntervalMs === undefined) {
    return { disconnectedTimeoutMs: 2000, silenceTimeoutMs: Math.max(10_000, 3 * heartbeatIntervalMs) };
  }
  // Hadoop's own rule, which takes no notice of connections.
  const expiryMs = 2 * recheckIntervalMs + 10 * heartbeatIntervalMs;
  return { disconnectedTimeoutMs: expiryMs, silenceTimeoutMs: expiryMs };
}
