import type { Resource } from '../../../shared/protocol/yarn/records.ts';

export function resourceJson({ memoryMb: memory, vcores: vCores }: Resource): object {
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
