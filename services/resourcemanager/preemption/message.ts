import type { Encodable } from '../../../shared/protocol/schema.ts';
import type { PreemptionMessage } from '../../../shared/protocol/yarn/preemption.ts';
import { ANY_LOCATION } from '../../../shared/protocol/yarn/records.ts';
import type { LiveContainer } from '../containers.ts';
import type { Context } from '../context.ts';
import { sizeOf } from './victims.ts';

/** Tells an ApplicationMaster which of its containers are about to be taken, if any are. */
export function preemptionMessage(
  { scheduler, containers: { preemptor } }: Context,
  held: Iterable<LiveContainer>,
): Encodable<typeof PreemptionMessage> | undefined {
  const warned = preemptor.hasWarnings ? [...held].filter(({ grant }) => preemptor.isWarned(grant)) : [];
  if (warned.length === 0) return undefined;
  const containers = warned.map(({ id }) => ({ id }));
  const { policy, minimum } = scheduler;
  if (!policy.preemption?.negotiable) return { strictContract: { containers } };

  const wanted = sizeOf(warned.map(({ grant }) => grant));
  const resource = {
    priority: { priority: -1 },
    resourceName: ANY_LOCATION,
    capability: minimum,
    numContainers: Math.ceil(wanted.memoryMb / minimum.memoryMb),
  };
  return { contract: { containers, resources: [{ resource }] } };
}
