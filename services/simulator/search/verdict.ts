import { simulateScenario } from '../scenario/simulated.ts';
import { scenarioOf, type Trial } from './seed.ts';

export type Verdict = Readonly<{
  seed: number;
  /** Empty if the run crashed. */
  traceHash: string;
  simulatedSeconds: number;
  operations: number;
  faults: number;
  /** A race ends at its first. */
  violations: readonly string[];
}>;

export async function judge(trial: Trial, onTrace?: (line: string) => void): Promise<Verdict> {
  const { seed } = trial;
  try {
    const { traceHash, simulatedMs, tally, failure } = await simulateScenario(scenarioOf(trial), {
      seed,
      onTrace,
    });
    const violations = failure?.failure === undefined ? [] : [failure.failure];
    return { seed, traceHash, simulatedSeconds: Math.round(simulatedMs) / 1000, ...tally, violations };
  } catch (error) {
    // What a timer throws would have ended a real cluster's process.
    const violations = [`The cluster crashed with ${error}`];
    return { seed, traceHash: '', simulatedSeconds: 0, operations: 0, faults: 0, violations };
  }
}
