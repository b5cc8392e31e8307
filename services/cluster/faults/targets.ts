import type { ContainerId } from '../../../shared/protocol/yarn/records.ts';
import { asError } from '../../../shared/util/errors.ts';
import { parseContainerId } from '../../../shared/yarn/ids.ts';
import type { NodePlan, Role } from '../topology.ts';
import { InvalidFaultError } from './invalid-fault.ts';

const MASTERS = new Map<string, Role>([
  ['active-nn', 'namenode'],
  ['active-rm', 'resourcemanager'],
]);

/** Undefined if the target is not meant as a container's id. */
export function containerNamed(target: string): ContainerId | undefined {
  try {
    return target.startsWith('container_') ? parseContainerId(target) : undefined;
  } catch (error) {
    throw new InvalidFaultError(asError(error).message);
  }
}

export function selectTargets<Node extends { plan: NodePlan }>(
  nodes: readonly Node[],
  target: string,
): Node[] {
  const selected = target.split(',').flatMap((part) => {
    const wanted = part.trim().toLowerCase();
    const matches = nodes.filter(({ plan }) => {
      return plan.name === wanted || plan.worker?.rack === wanted || plan.role === MASTERS.get(wanted);
    });
    if (matches.length > 0) return matches;
    const known = new Set([
      ...nodes.map(({ plan }) => plan.name),
      ...nodes.flatMap(({ plan }) => plan.worker?.rack ?? []),
    ]);
    throw new InvalidFaultError(
      `Unknown target "${part}". This cluster has ${[...known, ...MASTERS.keys()].join(', ')}`,
    );
  });
  return [...new Set(selected)];
}
