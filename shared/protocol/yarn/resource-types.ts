import { type Decoded, enumeration, message, optional, required, string } from '../schema.ts';

export const ResourceType = message('hadoop.yarn.ResourceTypeInfoProto', {
  name: required(1, string),
  units: optional(2, string),
  kind: optional(3, enumeration('hadoop.yarn.ResourceTypesProto', { COUNTABLE: 0 })),
});

/** A Java client replaces its own list with this one, and can't read a size if it is empty. */
export const RESOURCE_TYPES: readonly Decoded<typeof ResourceType>[] = [
  { name: 'memory-mb', units: 'Mi', kind: 'COUNTABLE' },
  { name: 'vcores', units: '', kind: 'COUNTABLE' },
];
