import type { Logger } from '../../../shared/host/host.ts';
import { invariant } from '../../../shared/util/errors.ts';

/** A state that moves only along the given transitions, and logs each move. */
export class StateMachine<State extends string> {
  #state: State;

  constructor(
    private readonly transitions: Readonly<Record<State, readonly NoInfer<State>[]>>,
    initial: NoInfer<State>,
    private readonly id: string,
    private readonly log: Logger,
  ) {
    this.#state = initial;
  }

  get state(): State {
    return this.#state;
  }

  get isOver(): boolean {
    return this.transitions[this.#state].length === 0;
  }

  moveTo(next: State): void {
    invariant(this.transitions[this.#state].includes(next), `${this.id} went from ${this.#state} to ${next}`);
    this.log.info({ id: this.id, from: this.#state, to: next }, 'State changed');
    this.#state = next;
  }
}
