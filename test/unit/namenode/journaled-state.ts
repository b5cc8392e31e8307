import { stateMachine } from '../../../services/namenode/edits/index.ts';
import { emptyState } from '../../../services/namenode/state/state.ts';
import { openLocalJournal } from '../../../shared/journal/local-journal.ts';

/** Boots the master anew, and gives the state that its journal brings back. */
export async function recoverState(sim, checkpointEvery) {
  const { host } = sim.machine('master').boot('nn1');
  const state = emptyState(host.clock);
  const journal = await openLocalJournal(host, stateMachine(state), { path: '/j', checkpointEvery });
  return { state, journal };
}
