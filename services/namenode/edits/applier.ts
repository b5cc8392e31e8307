import type { State } from '../state/state.ts';

/** A function for each kind of edit. An edit without one fails to compile. */
export type Appliers<Edits> = {
  readonly [Kind in keyof Edits]: (state: State, edit: Readonly<Edits[Kind]>) => void;
};
