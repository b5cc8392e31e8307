import { RetriableException } from '../../../shared/protocol/exceptions.ts';
import type { Call } from '../../../shared/rpc/service.ts';

const MAX_REMEMBERED = 10_000;

/**
 * Turns away an attempt that was held up until after its own retry. The retry cache knows only the calls that made
 * edits, so a delete that was answered "no such file" could otherwise still delete the next file of that name.
 */
export class Attempts {
  /** The latest attempt at each call that has been repeated, oldest call first. */
  readonly #retryCounts = new Map<string, number>();

  admit(call: Call): void {
    const { retryCount } = call;
    if (retryCount <= 0 && this.#retryCounts.size === 0) return;
    const identity = identityOf(call);
    if (identity === undefined) return;
    const latest = this.#retryCounts.get(identity);
    if (latest !== undefined && retryCount < latest)
      throw RetriableException('This call has been repeated since');
    if (retryCount > 0) this.#retryCounts.set(identity, retryCount);
    if (this.#retryCounts.size > MAX_REMEMBERED)
      this.#retryCounts.delete(this.#retryCounts.keys().next().value ?? '');
  }
}

/** The same for each attempt at a call. Undefined if its client has no id. */
export function identityOf({ clientId, callId }: Call): string | undefined {
  return clientId.length === 0 ? undefined : `${clientId.toString('base64')}${callId}`;
}
