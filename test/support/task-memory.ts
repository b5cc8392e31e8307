import { MemoryBudget } from '../../services/engine/memory/budget.ts';
import { TaskMemory } from '../../services/engine/memory/task-memory.ts';
import type { Batches } from '../../services/engine/plan.ts';
import { Simulation } from '../../shared/host/simulated/simulation.ts';

export async function* batchesOf(records: unknown[], size = 100): Batches {
  for (let start = 0; start < records.length; start += size) yield records.slice(start, start + size);
}

/** Runs the body as the one task of a simulated executor. */
export function withMemory<T>(
  budgetBytes: number,
  use: (memory: TaskMemory, budget: MemoryBudget, sim: Simulation) => Promise<T>,
) {
  const sim = new Simulation({ seed: 1 });
  const budget = new MemoryBudget(budgetBytes, 0);
  const { disk } = sim.machine('a').boot('task').host;
  return sim.run(() => use(new TaskMemory(budget, disk, '/', 1), budget, sim));
}
