import type { Clock } from '../../../shared/host/host.ts';
import { MapTable } from '../../../shared/journal/map-table.ts';
import { BlockMap } from './block-map.ts';
import { IdentityTable } from './identity.ts';
import type { Inode } from './inode.ts';
import { Leases } from './leases.ts';
import { Namespace } from './namespace.ts';
import { Accounts } from './quotas/accounts.ts';
import { RetryCache } from './retry-cache.ts';
import { Snapshots } from './snapshots/snapshots.ts';

/** All that outlives a restart. Anyone may read it, but only edits change it. */
export type State = Readonly<{
  identity: IdentityTable;
  namespace: Namespace;
  blocks: BlockMap;
  leases: Leases;
  snapshots: Snapshots;
  accounts: Accounts;
  retryCache: RetryCache;
  /** The names of the DataNodes that were decommissioned by a call, and not by the exclude file. */
  excludedNodes: MapTable<string, string>;
}>;

export function emptyState(clock: Clock): State {
  const namespace = new Namespace();
  const blocks = new BlockMap();
  const accounts = new Accounts();
  const snapshots = new Snapshots(namespace, blocks, accounts);
  const recount = (inode: Inode): void => {
    accounts.withdraw(inode);
    snapshots.charges.inodeChanged(inode.id);
  };
  blocks.keeper = snapshots.held;
  namespace.watcher = {
    willChange(inode) {
      snapshots.preserve(inode);
      recount(inode);
    },
    willGrow: recount,
    willVanish: recount,
  };
  return {
    identity: new IdentityTable(),
    namespace,
    blocks,
    snapshots,
    accounts,
    leases: new Leases(clock),
    retryCache: new RetryCache(),
    excludedNodes: new MapTable((name) => name),
  };
}
