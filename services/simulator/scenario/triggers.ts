// The `fault` steps that wait for a trigger.
import { isDeepStrictEqual } from 'node:util';
import type { Fault } from '../../cluster/faults/fault.ts';
import { engineSettings } from '../../engine/settings.ts';
import type { Step } from './scenario.ts';
import type { Testbed } from './testbed.ts';

/** What the scenario's jobs need in their `conf`. */
export function jobDefaultsFor(steps: readonly Step[]): Record<string, string> {
  const awaitsStage = steps.some((step) => 'fault' in step && step.fault.when && 'stage' in step.fault.when);
  return awaitsStage ? { [engineSettings.announcesStages.key]: 'true' } : {};
}

/** The first whose fault has not struck, so that the drill has not tested what it says. */
export function findDud(
  testbed: Testbed,
  steps: readonly Step[],
): Readonly<{ index: number; failure: string }> | undefined {
  for (const [index, step] of steps.entries()) {
    if (!('fault' in step && step.fault.when)) continue;
    const isThisOne = ({ kind, when }: Fault): boolean =>
      kind === step.fault.kind && isDeepStrictEqual(when, step.fault.when);
    const misfire = testbed.misfires().find(({ fault }) => isThisOne(fault));
    if (misfire) return { index, failure: `The fault could not strike: ${misfire.failure}` };
    if (testbed.faults().some(isThisOne)) return { index, failure: 'The trigger of this fault never fired' };
  }
  return undefined;
}
