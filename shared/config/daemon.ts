import type { Configuration } from './configuration.ts';

/** What each daemon is started with, beside its Host. */
export type DaemonSetup = Readonly<{
  /** `nn1`, `dn2`, ... */
  name: string;
  config: Configuration;
  /** This daemon's own folder, which may not exist yet. It outlives restarts. */
  dataDir: string;
  /** Known to the cluster's daemons alone, and the same after a restart. Token keys derive from it. */
  secret: Buffer;
  /** The user who started the cluster. */
  superuser: string;
}>;

export type WorkerSetup = DaemonSetup & Readonly<{ rack: string }>;
