// Linearizability, by Wing and Gong's search with Lowe's memory of dead ends.
import { Violation } from '../scenario/testbed.ts';

const MAX_DEAD_ENDS = 200_000;

/** The state after the operation, or undefined if it could not have got its answer in that state. */
export type Transition<State> = (state: State) => State | undefined;

type Operation<State> = Readonly<{
  id: number;
  text: string;
  transition: Transition<State>;
  /** It got no answer, so it may have taken effect, or not. */
  isOptional: boolean;
  span: Span;
}>;

/** The moments between which an operation took effect. */
export type Span = { readonly start: number; end: number };

/** What concurrent clients asked and were told. Equal states must have equal `toString`s. */
export class History<State extends object> {
  readonly #operations: Operation<State>[] = [];
  #moment = 0;

  begin(): Span {
    return { start: this.#moment++, end: Number.POSITIVE_INFINITY };
  }

  end(span: Span): void {
    span.end = this.#moment++;
  }

  answered(span: Span, text: string, transition: Transition<State>): void {
    this.end(span);
    this.#operations.push({ id: this.#operations.length, span, text, transition, isOptional: false });
  }

  /** It may take effect once, at any moment until its span is ended. */
  possible(span: Span, text: string, transition: Transition<State>): void {
    this.#operations.push({ id: this.#operations.length, span, text, transition, isOptional: true });
  }

  /** Throws unless the operations have an order, true to their spans, in which each gets its answer. */
  check(initial: State): void {
    const deadEnds = new Set<string>();
    let furthest = { moment: -1, complaint: '' };

    const canFinish = (state: State, left: readonly Operation<State>[]): boolean => {
      const due = earliestToEnd(left);
      if (!due) return true;
      const ready = left.filter(({ span }) => span.start < due.span.end);
      const key = (): string => `${due.id} ${ready.map(({ id }) => id)} ${state}`;
      if (deadEnds.size > 0 && deadEnds.has(key())) return false;

      // Putting others off for as long as possible nearly always leads straight to an order.
      for (const next of new Set([due, ...ready])) {
        const after = next.transition(state);
        if (after === undefined || (next.isOptional && after === state)) continue;
        const rest = left.filter((other) => other !== next && other.span.end > next.span.start);
        if (canFinish(after, rest)) return true;
      }
      if (due.span.end > furthest.moment) {
        const others = ready.filter((other) => other !== due).map(({ text }) => text);
        const complaint = `${due.text}, with the state [${state}] and under way [${others.join('; ')}]`;
        furthest = { moment: due.span.end, complaint };
      }
      if (deadEnds.add(key()).size > MAX_DEAD_ENDS)
        throw new Error(`Too many operations overlap to find an order for ${furthest.complaint}`);
      return false;
    };

    if (!canFinish(initial, this.#operations))
      throw new Violation(`No order of the operations explains ${furthest.complaint}`);
  }
}

function earliestToEnd<State>(operations: readonly Operation<State>[]): Operation<State> | undefined {
  // Answers are recorded in the order in which they come.
  return operations.find(({ isOptional }) => !isOptional);
}
