import type { BlockTokens } from '../../shared/hdfs/block-token.ts';
import type { Connection, Host } from '../../shared/host/host.ts';
import type { Reporter } from './namenode/reporter.ts';
import type { DataNodeSettings } from './settings.ts';
import type { Identity } from './storage/identity.ts';
import type { ReplicaStore } from './storage/replica-store.ts';
import type { Throttle } from './throttle.ts';

/** The parts of one DataNode. */
export type DataNode = Readonly<{
  name: string;
  host: Host;
  settings: DataNodeSettings;
  identity: Identity;
  store: ReplicaStore;
  reporter: Reporter;
  tokens: BlockTokens;
  /** The open connections on the transfer port. */
  connections: Set<Connection>;
  moveThrottle: Throttle;
}>;
