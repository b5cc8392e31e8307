import { invariant } from '../../../shared/util/errors.ts';
import type { Aggregator, Batches, Operator, Partitioner, StagePlan, Step, Transform } from '../plan.ts';
import { encodeBatch } from '../records/codec.ts';
import type { Columns } from '../records/keys.ts';
import type { LocalAccumulator } from '../variables/stand-ins.ts';
import { fuse, fuseToColumns, isStep } from './steps.ts';

/** Bounds the size and the nesting of a compiled loop. */
const MAX_FUSED_STEPS = 64;

export type Link =
  | Transform
  | Readonly<{ kind: 'steps'; run(input: Batches): Batches }>
  /** A partial combine, with the steps that lead up to it. */
  | Readonly<{ kind: 'combinePartly'; aggregator: Aggregator; feed(input: Batches): AsyncIterable<Columns> }>;

/** A stage's plan on an executor. Its tasks share the compiled loops, and so V8's optimized code for them. */
export class LoadedPlan {
  readonly partitioner: Partitioner | undefined;
  readonly #operators: ReadonlyMap<number, Operator>;
  readonly #chains = new Map<string, readonly Link[]>();

  constructor(
    readonly stageId: number,
    { operators, partitioner }: StagePlan,
    private readonly accumulators: readonly LocalAccumulator[],
  ) {
    this.partitioner = partitioner;
    this.#operators = new Map(operators);
  }

  /** The operators of a line of descent, with each run of steps as one. */
  linksOf(datasetIds: readonly number[]): readonly Link[] {
    const ends = `${datasetIds[0]}-${datasetIds.at(-1)}`;
    const links = this.#chains.get(ends) ?? this.#compile(datasetIds, `stage-${this.stageId}/${ends}`);
    this.#chains.set(ends, links);
    return links;
  }

  /** What the task that has just used the plan added to accumulators, if anything. */
  takeUpdates(): Buffer | undefined {
    const updates = this.accumulators.flatMap((accumulator) => accumulator.takeUpdates());
    return updates.length > 0 ? encodeBatch(updates) : undefined;
  }

  #compile(datasetIds: readonly number[], name: string): Link[] {
    const links: Link[] = [];
    const steps: Step[] = [];
    const nextName = (): string => `${name}/${links.length}`;
    const endSteps = (): void => {
      if (steps.length > 0) links.push({ kind: 'steps', run: fuse(steps.splice(0), nextName()) });
    };
    for (const id of datasetIds) {
      const operator = this.#operators.get(id);
      invariant(operator, 'a recipe names an operator that its plan lacks');
      // Past the first, it has one input and nothing to do. A long chain of unions would overflow the stack.
      if (operator.kind === 'concat' && id !== datasetIds[0]) continue;
      if (isStep(operator)) {
        if (steps.push(operator) === MAX_FUSED_STEPS) endSteps();
      } else if (operator.kind === 'combine' && operator.phase === 'partial') {
        const feed = fuseToColumns(steps.splice(0), nextName());
        links.push({ kind: 'combinePartly', aggregator: operator.aggregator, feed });
      } else {
        endSteps();
        links.push(operator);
      }
    }
    endSteps();
    return links;
  }
}
