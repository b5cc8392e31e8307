import type { Answered } from '../state/retry-cache.ts';
import type { Appliers } from './applier.ts';

export type CallEdits = {
  /** Committed together with the call's other edits, so that they are never found without it. */
  answer: Answered;
};

export const callAppliers: Appliers<CallEdits> = {
  answer: ({ retryCache }, answered) => retryCache.remember(answered),
};
