import type { Resource } from '../../../shared/protocol/yarn/records.ts';

/** What Hadoop writes for a limit that is not set. */
export const MOST_INT = 2 ** 31 - 1;

export function resourceJson({ memoryMb, vcores }: Resource): object {
  const [memory, vCores] = [Math.min(memoryMb, MOST_INT), Math.min(vcores, MOST_INT)];
  const resourceInformation = [
    { name: 'memory-mb', resourceType: 'COUNTABLE', units: 'Mi', value: memory },
    { name: 'vcores', resourceType: 'COUNTABLE', units: '', value: vCores },
  ];
  return { memory, vCores, resourceInformations: { resourceInformation } };
}

/** Hadoop leaves an empty list out. */
export function unlessEmpty<T>(list: readonly T[]): readonly T[] | undefined {
  return list.length > 0 ? list : undefined;
}
