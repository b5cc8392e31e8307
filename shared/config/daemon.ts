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
  /** `config`, with whatever has been refreshed since. It reads no file, for one may be half edited. */
  currentSettings(): Configuration;
  rereadSettings: RereadSettings;
}>;

/**
 * The running settings, with those under `keys` as they are now written, and `changes` on top of them.
 * They are only a draft until `keep` makes them the ones that daemons start with.
 */
export type RereadSettings = (
  keys: RegExp,
  changes?: Readonly<Record<string, string>>,
) => Promise<Readonly<{ config: Configuration; keep(): Promise<void> }>>;

export type WorkerSetup = DaemonSetup & Readonly<{ rack: string }>;
