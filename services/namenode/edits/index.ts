import type { StateMachine } from '../../../shared/journal/journal.ts';
import { InodeTable } from '../state/inode-table.ts';
import { snapshotTables } from '../state/snapshots/tables.ts';
import type { State } from '../state/state.ts';
import type { Appliers } from './applier.ts';
import { type AttributeEdits, attributeAppliers } from './attributes.ts';
import { type CallEdits, callAppliers } from './calls.ts';
import { type NodeEdits, nodeAppliers } from './nodes.ts';
import { type ReopeningEdits, reopeningAppliers } from './reopening.ts';
import { type SnapshotEdits, snapshotAppliers } from './snapshots.ts';
import { type TreeEdits, treeAppliers } from './tree.ts';
import { type WritingEdits, writingAppliers } from './writing.ts';

/** The names of the edits and of their fields are the stored format, as are the tables' rows. */
const FORMAT_VERSION = 1;

type Edits = AttributeEdits &
  CallEdits &
  NodeEdits &
  SnapshotEdits &
  ReopeningEdits &
  TreeEdits &
  WritingEdits;

const appliers: Appliers<Edits> = {
  ...attributeAppliers,
  ...callAppliers,
  ...nodeAppliers,
  ...snapshotAppliers,
  ...reopeningAppliers,
  ...treeAppliers,
  ...writingAppliers,
};

/** An edit holds every choice that was made for it (ids, times), so applying it is the same each time. */
export type Edit<Kind extends keyof Edits = keyof Edits> = { [K in Kind]: { kind: K } & Edits[K] }[Kind];

function applyEdit<Kind extends keyof Edits>(state: State, edit: Edit<Kind>): void {
  appliers[edit.kind](state, edit);
  state.accounts.settle();
  state.snapshots.charges.settle();
}

/** The state as the journal sees it. */
export function stateMachine(state: State): StateMachine<Edit> {
  return {
    formatVersion: FORMAT_VERSION,
    apply: (edit) => applyEdit(state, edit),
    tables: {
      identity: state.identity,
      inode: new InodeTable(state.namespace, state.blocks, state.leases),
      ...snapshotTables(state),
      answer: state.retryCache,
      excludedNode: state.excludedNodes,
    },
  };
}
