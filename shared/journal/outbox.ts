import type { Service } from '../rpc/service.ts';
import type { Journal } from './journal.ts';

/**
 * The one way out of a master. Whatever it says, even an error or the answer to a read, may rest on edits
 * that a crash would undo, so it is held until they are durable. Commands are replies too, to heartbeats.
 */
export class Outbox {
  constructor(private readonly journal: Pick<Journal<never>, 'whenDurable'>) {}

  /** The same service, with every reply and error held back for as long as need be. */
  guard({ protocol, handlers }: Service): Service {
    const guarded = Object.entries(handlers).map(([name, handle]): [string, typeof handle] => [
      name,
      (request, call) => this.send(() => handle(request, call)),
    ]);
    return { protocol, handlers: Object.fromEntries(guarded) };
  }

  /** Decides now, and lets the outcome go later. With nothing to wait for, it costs no promise. */
  send<T>(decide: () => T | Promise<T>): T | Promise<T> {
    let outcome: T | Promise<T>;
    try {
      outcome = decide();
    } catch (error) {
      outcome = Promise.reject(error);
    }
    if (outcome instanceof Promise) return outcome.finally(() => this.journal.whenDurable());
    return this.journal.whenDurable()?.then(() => outcome) ?? outcome;
  }
}
