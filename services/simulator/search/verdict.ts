import { simulateScenario } from '../scenario/simulated.ts';
import { scenarioOf, type Trial } from './seed.ts';

export type Verdict = Readonly<{
  seed: number;
  traceHash: string;
  simulatedSeconds: number;
  operations: number;
  faults: number;
  /** A race ends at its first. */
  violations: readonly string[];
}>;

export async function judge(trial: Trial, onTrace?: (line: string) => void): Promise<Verdict> {
  const { seed } = trial;
  const { traceHash, simulatedMs, tally, failure } = await simulateScenario(scenarioOf(trial), {
    seed,
    onTrace,
  });
  const simulatedSeconds = Math.round(simulatedMs) / 1000;
  const violations = failure?.failure === undefined ? [] : [failure.failure];
  return {
    seed,
    traceHash,
    simulatedSeconds,
    operations: tally.operations,
    faults: tally.faults,
    violations,
  };
}
