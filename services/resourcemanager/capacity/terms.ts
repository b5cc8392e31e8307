// What a queue asks of its applications: the size of their containers, their lifetime and their priority.
import { integer, positiveInteger } from '../../../shared/config/values.ts';
import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { QueueTerms } from '../scheduler/policy.ts';
import { eachKind } from '../scheduler/resources.ts';
import { containerSize } from './allotment.ts';
import type { QueueKeys } from './keys.ts';
import { minusOneAs } from './settings.ts';

const OLDER_SIZE_KEYS = { memoryMb: 'maximum-allocation-mb', vcores: 'maximum-allocation-vcores' };

type Lifetimes = Pick<QueueTerms, 'defaultLifetimeMs' | 'maximumLifetimeMs'>;

export function readTerms(
  keys: QueueKeys,
  inherited: QueueTerms | undefined,
  largestContainer: Resource,
): Omit<QueueTerms, 'defaultLabel'> {
  return {
    maximumSize: readMaximumSize(keys, inherited?.maximumSize ?? largestContainer, largestContainer),
    defaultPriority: keys.get('default-application-priority', integer) ?? 0,
    ...readLifetimes(keys, inherited ?? {}),
  };
}

function readMaximumSize(keys: QueueKeys, inherited: Resource, largest: Resource): Resource {
  const stated = keys.get('maximum-allocation', containerSize);
  return eachKind((kind) => {
    const key = stated === undefined ? OLDER_SIZE_KEYS[kind] : 'maximum-allocation';
    const amount =
      stated === undefined ? keys.get(key, minusOneAs(undefined, positiveInteger)) : stated[kind];
    if (amount === undefined || amount <= largest[kind]) return amount ?? inherited[kind];
    throw keys.invalid(
      key,
      `allows ${amount}, but yarn.scheduler.${OLDER_SIZE_KEYS[kind]} is ${largest[kind]}`,
    );
  });
}

function readLifetimes(keys: QueueKeys, inherited: Lifetimes): Lifetimes {
  /** A negative number of seconds leaves it to the parent, and 0 lifts the parent's. */
  const readMs = (key: string, inheritedMs: number | undefined): number | undefined => {
    const seconds = keys.get(key, integer) ?? -1;
    return seconds < 0 ? inheritedMs : seconds * 1000 || undefined;
  };
  const maximumLifetimeMs = readMs('maximum-application-lifetime', inherited.maximumLifetimeMs);
  const mostMs = maximumLifetimeMs ?? Number.POSITIVE_INFINITY;
  const key = 'default-application-lifetime';
  const defaultLifetimeMs = readMs(
    key,
    inherited.defaultLifetimeMs && Math.min(inherited.defaultLifetimeMs, mostMs),
  );
  if (defaultLifetimeMs !== undefined && defaultLifetimeMs > mostMs)
    throw keys.invalid(key, `is longer than the queue's maximum-application-lifetime of ${mostMs / 1000} s`);
  return { defaultLifetimeMs, maximumLifetimeMs };
}
