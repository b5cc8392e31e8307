import type { DaemonSetup } from '../../shared/config/daemon.ts';
import type { Host } from '../../shared/host/host.ts';
import type { Journal } from '../../shared/journal/journal.ts';
import { type BlockManager, startBlockManager } from './blocks/block-manager.ts';
import type { Edit } from './edits/index.ts';
import { Purger } from './purger.ts';
import { LeaseRecovery } from './recovery/lease-recovery.ts';
import type { NameNodeSettings } from './settings.ts';
import type { State } from './state/state.ts';

/** The synchronous core, which the services for clients and for DataNodes work on. */
export type NameNode = NameNodeCore & Readonly<{ leaseRecovery: LeaseRecovery }>;

/** Without the parts that make edits of their own accord, and work on this in turn. */
export type NameNodeCore = BlockManager &
  Readonly<{
    settings: NameNodeSettings;
    state: State;
    epoch: number;
    superuser: string;
    commit(edit: Edit): void;
    /** How many times `commit` has been called. */
    editCount(): number;
    /** See `Journal.checkpoint`. */
    checkpoint(): number;
    nowMs(): number;
  }>;

/** `journal` has brought `state` up to date. */
export function createNameNode(
  host: Host,
  setup: DaemonSetup,
  settings: NameNodeSettings,
  state: State,
  journal: Journal<Edit>,
): NameNode {
  if (state.identity.current.clusterId === '') journal.commit(formatEdit(host, setup, settings));
  const blockManager = startBlockManager(host, settings, state, setup.secret);
  const purger = new Purger(state.namespace, journal, host.log);
  void blockManager.safeMode.left.then(() => purger.wake());

  let editCount = 0;
  const core: NameNodeCore = {
    ...blockManager,
    settings,
    state,
    epoch: journal.epoch,
    superuser: setup.superuser,
    commit(edit) {
      journal.commit(edit);
      editCount++;
      purger.wake();
    },
    editCount: () => editCount,
    checkpoint: () => journal.checkpoint(),
    nowMs: () => host.clock.wallMs(),
  };
  return { ...core, leaseRecovery: new LeaseRecovery(host, core) };
}

function formatEdit(host: Host, { superuser }: DaemonSetup, { superuserGroup }: NameNodeSettings): Edit {
  const unique = host.random.bytes(12).toString('hex');
  return {
    kind: 'format',
    clusterId: `CID-${unique}`,
    poolId: `BP-${unique}`,
    access: { owner: superuser, group: superuserGroup, mode: 0o755 },
    atMs: host.clock.wallMs(),
  };
}
