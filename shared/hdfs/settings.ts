import { type Settings, setting } from '../config/configuration.ts';
import {
  durationMs,
  flag,
  integer,
  oneOf,
  type Parser,
  positiveInteger,
  sizeBytes,
  text,
  within,
} from '../config/values.ts';

const MAX_PACKET_BYTES = 8 * 1024 * 1024;
const REPLACE = 'dfs.client.block.write.replace-datanode-on-failure';

const count = within(integer, 0);
const millis = within(durationMs('ms'), 0);
/** Hadoop spells "never" as 0. Timers can wait no longer than this. */
const timeoutMs: Parser<number> = (value) => millis(value) || 2 ** 30;

/** Octal, or the permissions to allow, as in `u=rwx,g=rx,o=`. */
const umask: Parser<number> = (value) => {
  if (/^[0-7]{1,4}$/.test(value)) return Number.parseInt(value, 8);
  const [, ...classes] = /^u=([rwx]*),g=([rwx]*),o=([rwx]*)$/.exec(value) ?? [];
  if (classes.length === 0) throw new Error('expected a mask such as 022 or u=rwx,g=rx,o=');
  const bits = classes.flatMap((allowed) => [...'rwx'].map((right) => (allowed.includes(right) ? 0 : 1)));
  return Number.parseInt(bits.join(''), 2);
};

export const clientSettings = {
  defaultFs: setting('fs.defaultFS', text),
  umask: setting('fs.permissions.umask-mode', umask, '022'),
  // Where these two are not set, the NameNode's own values apply.
  replication: setting('dfs.replication', positiveInteger),
  blockSizeBytes: setting('dfs.blocksize', within(sizeBytes, 1)),
  bytesPerChecksum: setting('dfs.bytes-per-checksum', positiveInteger, '512'),
  checksumType: setting('dfs.checksum.type', oneOf('CRC32C', 'CRC32'), 'CRC32C'),
  checksumMode: setting('dfs.checksum.combine.mode', oneOf('MD5MD5CRC', 'COMPOSITE_CRC'), 'MD5MD5CRC'),

  rpcTimeoutMs: setting('ipc.client.rpc-timeout.ms', timeoutMs, '120000'),
  // A tenth of Hadoop's, because an open connection keeps a Node process alive.
  rpcIdleMs: setting('ipc.client.connection.maxidletime', timeoutMs, '1000'),
  socketTimeoutMs: setting('dfs.client.socket-timeout', timeoutMs, '60000'),

  // Hadoop's window of 5 MiB, in packets four times as large, which DataNodes handle with less work.
  packetBytes: setting('dfs.client-write-packet-size', within(integer, 1, MAX_PACKET_BYTES), '262144'),
  packetsInFlight: setting('dfs.client.write.max-packets-in-flight', positiveInteger, '20'),
  blockSetupRetries: setting('dfs.client.block.write.retries', count, '3'),
  exclusionMs: setting('dfs.client.write.exclude.nodes.cache.expiry.interval.millis', millis, '600000'),
  recoveryRetries: setting('dfs.client.pipeline.recovery.max-retries', count, '5'),
  replaceDataNodes: setting(`${REPLACE}.enable`, flag, 'true'),
  replacementPolicy: setting(`${REPLACE}.policy`, oneOf('DEFAULT', 'ALWAYS', 'NEVER'), 'DEFAULT'),
  replacementIsBestEffort: setting(`${REPLACE}.best-effort`, flag, 'false'),
  replacementMinReplication: setting(`${REPLACE}.min-replication`, count, '0'),

  prefetchBytes: setting('dfs.client.read.prefetch.size', within(sizeBytes, 1), '1280m'),
  blockReadRetries: setting('dfs.client.max.block.acquire.failures', count, '3'),
  readRetryWindowMs: setting('dfs.client.retry.window.base', millis, '3000'),
} as const;

export type ClientSettings = Settings<typeof clientSettings>;
