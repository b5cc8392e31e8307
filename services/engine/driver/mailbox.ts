import { IOException } from '../../../shared/protocol/exceptions.ts';

/** Messages for a peer that comes to ask for them. Its call is held while there are none. */
export class Mailbox<T> {
  readonly #messages: T[] = [];
  readonly #heldCalls: PromiseWithResolvers<T>[] = [];

  post(message: T): void {
    const call = this.#heldCalls.shift();
    if (call) call.resolve(message);
    else this.#messages.push(message);
  }

  take(): T | Promise<T> {
    const message = this.#messages.shift();
    if (message !== undefined) return message;
    const call = Promise.withResolvers<T>();
    this.#heldCalls.push(call);
    return call.promise;
  }

  dismiss(): void {
    for (const call of this.#heldCalls.splice(0)) call.reject(dismissed());
  }
}

/** Makes the peer that gets it exit. */
export function dismissed(): Error {
  return IOException('The driver has written this container off');
}
