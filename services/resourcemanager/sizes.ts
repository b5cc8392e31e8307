import { InvalidResourceRequestException } from '../../shared/protocol/yarn/exceptions.ts';
import type { Resource } from '../../shared/protocol/yarn/records.ts';
import { MEMORY_ONLY } from './scheduler/calculator.ts';
import type { Queue } from './scheduler/queue.ts';
import { eachKind, roundUp } from './scheduler/resources.ts';
import type { Scheduler } from './scheduler/scheduler.ts';
import type { ResourceManagerSettings } from './settings.ts';

/** How Hadoop's messages and keys spell each kind of resource. */
const NAMES = {
  memoryMb: { type: 'memory-mb', unit: 'mb', ofNode: 'memory-mb' },
  vcores: { type: 'vcores', unit: 'vcores', ofNode: 'cpu-vcores' },
} as const;

type Bound = Readonly<{ amount: number; source: string }>;

/** The sizes that a container may have. */
export class Sizes {
  /** While nodes are still coming back after a restart, the largest may be among the missing. */
  awaitsNodes = false;
  readonly #configured: Resource;
  /** Lost nodes count too: an application should wait for one to return rather than be refused. */
  #largestNode: Resource | undefined;

  constructor(
    { maximumMb, maximumVcores }: ResourceManagerSettings,
    private readonly scheduler: Scheduler,
  ) {
    this.#configured = { memoryMb: maximumMb, vcores: maximumVcores };
  }

  noteNode(capability: Resource): void {
    const largest = this.#largestNode ?? capability;
    this.#largestNode = eachKind((kind) => Math.max(largest[kind], capability[kind]));
  }

  maximum(leaf?: Queue): Resource {
    return eachKind((kind) => this.#bound(kind, leaf).amount);
  }

  /** Refuses a size that could never be had, and rounds any other up. */
  checked(size: Resource, leaf: Queue | undefined): Resource {
    const { minimum, policy } = this.scheduler;
    const step =
      policy.increment ?? (policy.calculator === MEMORY_ONLY ? { ...minimum, vcores: 1 } : minimum);
    return eachKind((kind) => {
      const bound = this.#bound(kind, leaf);
      checkAmount(kind, size[kind], bound);
      return Math.min(roundUp(Math.max(size[kind], minimum[kind]), step[kind]), bound.amount);
    });
  }

  #bound(kind: keyof Resource, leaf: Queue | undefined): Bound {
    const { unit, ofNode } = NAMES[kind];
    const ofQueue =
      (leaf && this.scheduler.policy.terms(leaf).maximumSize?.[kind]) ?? Number.POSITIVE_INFINITY;
    const configured =
      ofQueue < this.#configured[kind]
        ? { amount: ofQueue, source: `the maximum allocation of queue ${leaf?.path}` }
        : { amount: this.#configured[kind], source: `yarn.scheduler.maximum-allocation-${unit}` };
    const largest = this.awaitsNodes ? undefined : this.#largestNode?.[kind];
    if (largest === undefined || largest >= configured.amount) return configured;
    return { amount: largest, source: `the largest node's yarn.nodemanager.resource.${ofNode}` };
  }
}

function checkAmount(kind: keyof Resource, wanted: number, { amount, source }: Bound): void {
  if (wanted >= 0 && wanted <= amount) return;
  const fault =
    wanted < 0
      ? 'less than 0!'
      : `greater than maximum allowed allocation, which ${source} sets at ${amount}.`;
  throw InvalidResourceRequestException(
    `Invalid resource request! Cannot allocate containers as requested resource is ${fault} Requested resource type=[${NAMES[kind].type}], requested amount=${wanted}`,
  );
}
