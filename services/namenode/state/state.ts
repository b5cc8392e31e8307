import type { Clock } from '../../../shared/host/host.ts';
import { MapTable } from '../../../shared/journal/map-table.ts';
import { BlockMap } from './block-map.ts';
import { IdentityTable } from './identity.ts';
import { Leases } from './leases.ts';
import { Namespace } from './namespace.ts';
import { RetryCache } from './retry-cache.ts';

/** All that outlives a restart. Anyone may read it, but only edits change it. */
export type State = Readonly<{
  identity: IdentityTable;
  namespace: Namespace;
  blocks: BlockMap;
  leases: Leases;
  retryCache: RetryCache;
  /** The names of the DataNodes that were decommissioned by a call, and not by the exclude file. */
  excludedNodes: MapTable<string, string>;
}>;

export function emptyState(clock: Clock): State {
  return {
    identity: new IdentityTable(),
    namespace: new Namespace(),
    blocks: new BlockMap(),
    leases: new Leases(clock),
    retryCache: new RetryCache(),
    excludedNodes: new MapTable((name) => name),
  };
}
