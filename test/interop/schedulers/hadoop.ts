import { startJava } from '../harness/index.ts';
import type { Result, Scenario } from './scenario.ts';

/** Plays them all in one JVM, each on a new scheduler. */
export async function playOnHadoop(scenarios: readonly Scenario[]): Promise<Result[]> {
  const jvmOptions = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];
  const program = await startJava('SchedulerScenarios', [], { logLevel: 'ERROR', jvmOptions });
  const { stdout } = await program.success(scenarios.map((each) => JSON.stringify(each)).join('\n'));
  const lines = stdout.trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}
