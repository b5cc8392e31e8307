import type { StagePlan } from '../plan.ts';
import type { VariableLoader } from '../variables/stand-ins.ts';
import { LoadedPlan } from './loaded-plan.ts';

const STAGES_KEPT = 16;

/**
 * The plans of the latest stages. A copy serves one task at a time, so that its accumulators count that task
 * alone, and is used again only after a success, since a failed task may have left work running in it.
 */
export class Plans {
  /** By stage id, oldest first. */
  readonly #idle = new Map<number, LoadedPlan[]>();

  constructor(
    private readonly variables: VariableLoader,
    private readonly fetchFor: (taskId: number) => Promise<Buffer>,
  ) {}

  async borrow(stageId: number, taskId: number): Promise<LoadedPlan> {
    const idle = this.#idle.get(stageId)?.pop();
    if (idle) return idle;
    const { value, accumulators } = await this.variables.unpack(await this.fetchFor(taskId));
    return new LoadedPlan(stageId, value as StagePlan, accumulators);
  }

  giveBack(plan: LoadedPlan): void {
    this.#idle.getOrInsert(plan.stageId, []).push(plan);
    const [oldest = plan.stageId] = this.#idle.keys();
    if (this.#idle.size > STAGES_KEPT) this.#idle.delete(oldest);
  }

  dropVariable(id: number): void {
    this.variables.forget(id);
    this.#idle.clear();
  }
}
