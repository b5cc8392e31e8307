import type { Logger } from '../../../shared/host/host.ts';
import { invariant } from '../../../shared/util/errors.ts';

/** Where each state may lead. */
export type Transitions<State extends string> = Readonly<Record<State, readonly State[]>>;

/** Checks a move, and logs it. */
export function noteTransition<State extends string>(
  log: Logger,
  transitions: Transitions<State>,
  { key, state }: Readonly<{ key: string; state: State }>,
  next: State,
): void {
  invariant(transitions[state].includes(next), `${key} went from ${state} to ${next}`);
  log.info({ id: key, from: state, to: next }, 'State changed');
}
