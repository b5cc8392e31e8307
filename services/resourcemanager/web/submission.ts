// The JSON of a submission, and its translation into YARN's record.
import { z } from 'zod';
import type { Encodable } from '../../../shared/protocol/schema.ts';
import {
  ANY_LOCATION,
  type ApplicationSubmissionContext,
  type ContainerLaunchContext,
} from '../../../shared/protocol/yarn/records.ts';
import { asError } from '../../../shared/util/errors.ts';
import { encodeCredentials } from '../../../shared/yarn/credentials.ts';
import { parseApplicationId } from '../../../shared/yarn/ids.ts';
import { parseUrl } from '../../../shared/yarn/launch.ts';
import { WritableReader } from '../../../shared/yarn/writable.ts';
import { parseBody } from './input.ts';

// Hadoop's own examples put numbers and truth values in quotes as often as not.
const integer = z.union([
  z.int(),
  z
    .string()
    .regex(/^-?\d+$/)
    .transform(Number)
    .pipe(z.int()),
]);
export const int32 = integer.pipe(z.int32());
const flag = z.union([z.boolean(), z.stringbool()]);
const base64 = z.string().transform((text) => Buffer.from(text, 'base64'));
const token = base64.transform((bytes, context) => {
  try {
    return new WritableReader(bytes).token();
  } catch (error) {
    context.addIssue(`Not a token: ${asError(error).message}`);
    return z.NEVER;
  }
});

/** A list of one may be written without its brackets. */
function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.preprocess((given) => [given ?? []].flat(), z.array(item));
}

function entriesOf<K, V>(key: z.ZodType<K>, value: z.ZodType<V>): z.ZodType<{ key: K; value: V }[]> {
  return z
    .strictObject({ entry: listOf(z.object({ key, value })) })
    .nullish()
    .transform((map) => map?.entry ?? []);
}

const LocalResource = z.object({
  resource: z.string(),
  type: z.enum(['FILE', 'ARCHIVE', 'PATTERN']),
  visibility: z.enum(['PUBLIC', 'PRIVATE', 'APPLICATION']),
  size: integer.default(0),
  timestamp: integer,
  pattern: z.string().optional(),
});

const Launch = z.object({
  'local-resources': entriesOf(z.string(), LocalResource),
  commands: z.strictObject({ command: listOf(z.string()) }).nullish(),
  environment: entriesOf(z.string(), z.union([z.string(), z.number().transform(String)])),
  'service-data': entriesOf(z.string(), base64),
  credentials: z
    .object({ tokens: entriesOf(z.string(), token), secrets: entriesOf(z.string(), base64) })
    .nullish(),
  'application-acls': entriesOf(z.enum(['VIEW_APP', 'MODIFY_APP']), z.string()),
});

const Submission = z.object({
  'application-id': z.string(),
  'application-name': z.string().default(''),
  'application-type': z.string().optional(),
  'application-tags': z.strictObject({ tag: listOf(z.string().toLowerCase()) }).nullish(),
  queue: z.string().optional(),
  priority: int32.optional(),
  'am-container-spec': z.preprocess((given) => given ?? {}, Launch),
  'unmanaged-AM': flag.optional(),
  'max-app-attempts': int32.optional(),
  'attempt-failures-validity-interval': integer.optional(),
  'keep-containers-across-application-attempts': flag.optional(),
  resource: z.object({ memory: integer.default(0), vCores: int32.default(0) }).prefault({}),
  'app-node-label-expression': z.string().nullish(),
  'am-container-node-label-expression': z.string().nullish(),
  'reservation-id': z.literal('', 'minidoop has no reservation system').nullish(),
});

export function parseSubmission(
  body: string,
): Readonly<{ id: string; context: Encodable<typeof ApplicationSubmissionContext> }> {
  const given = parseBody(Submission, body);
  const resource = { memoryMb: given.resource.memory, vcores: given.resource.vCores };
  const masterLabel = given['am-container-node-label-expression'] ?? undefined;
  return {
    id: given['application-id'],
    context: {
      applicationId: parseApplicationId(given['application-id']),
      applicationName: given['application-name'],
      applicationType: given['application-type'],
      applicationTags: given['application-tags']?.tag,
      queue: given.queue,
      priority: given.priority === undefined ? undefined : { priority: given.priority },
      amContainerSpec: launchContextOf(given['am-container-spec']),
      unmanagedAm: given['unmanaged-AM'],
      maxAppAttempts: given['max-app-attempts'],
      failuresValidityMs: given['attempt-failures-validity-interval'],
      keepContainersAcrossAttempts: given['keep-containers-across-application-attempts'],
      nodeLabelExpression: given['app-node-label-expression'] ?? undefined,
      amContainerResourceRequests: [
        {
          resourceName: ANY_LOCATION,
          capability: resource,
          numContainers: 1,
          nodeLabelExpression: masterLabel,
        },
      ],
    },
  };
}

function launchContextOf(given: z.output<typeof Launch>): ContainerLaunchContext {
  const { tokens = [], secrets = [] } = given.credentials ?? {};
  return {
    commands: given.commands?.command ?? [],
    environment: given.environment,
    serviceData: given['service-data'],
    localResources: given['local-resources'].map(
      ({ key, value: { resource, size, timestamp, ...rest } }) => ({
        key,
        value: { ...rest, url: parseUrl(resource), sizeBytes: size, timestampMs: timestamp },
      }),
    ),
    tokens: encodeCredentials({
      tokens: new Map(tokens.map(({ key, value }) => [key, value])),
      secrets: new Map(secrets.map(({ key, value }) => [key, value])),
    }),
    acls: given['application-acls'].map(({ key, value }) => ({ accessType: `APPACCESS_${key}`, acl: value })),
  };
}
