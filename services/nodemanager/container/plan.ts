// Checks a launch context while its sender can still be told what is wrong with it.
import { posix } from 'node:path';
import { InvalidAuxServiceException, YarnException } from '../../../shared/protocol/yarn/exceptions.ts';
import type { ContainerLaunchContext, LocalResource } from '../../../shared/protocol/yarn/records.ts';
import { asError } from '../../../shared/util/errors.ts';
import { wholeMatch } from '../../../shared/util/java-pattern.ts';
import { type Credentials, decodeCredentials } from '../../../shared/yarn/credentials.ts';
import type { RemoteResource } from '../localization/download.ts';
import { SHUFFLE_SERVICE, shuffleSecretIn } from '../shuffle/shuffle-service.ts';
import { isVariableName, type Variable } from './environment.ts';

export type LaunchPlan = Readonly<{
  command: string;
  variables: readonly Variable[];
  /** By their paths in the working directory. */
  resources: ReadonlyMap<string, RemoteResource>;
  credentials: Credentials;
  shuffleSecret: Buffer | undefined;
}>;

/** What the node itself puts in a working directory. */
export const OWN_NAMES = {
  tokens: 'container_tokens',
  script: 'launch_container.sh',
  logs: 'container_logs',
  temporary: 'tmp',
} as const;

export function planLaunch(context: ContainerLaunchContext): LaunchPlan {
  const service = context.serviceData.find(({ key }) => key !== SHUFFLE_SERVICE);
  if (service) throw InvalidAuxServiceException(`The auxService:${service.key} does not exist`);
  const misnamed = context.environment.find(({ key }) => !isVariableName(key));
  if (misnamed) throw YarnException(`"${misnamed.key}" is not a valid name for an environment variable`);

  const resources = new Map(
    context.localResources.map(({ key, value }) => [linkName(key), checked(key, value)]),
  );
  for (const name of resources.keys()) refuseLinkInsideLink(name, resources);
  return {
    command: context.commands.join(' '),
    variables: context.environment.map(({ key, value }) => [key, value]),
    resources,
    credentials: decodeCredentials(context.tokens),
    shuffleSecret: shuffleSecretIn(context.serviceData),
  };
}

function linkName(key: string): string {
  const name = posix.normalize(key).replace(/(.)\/$/, '$1');
  const [top = ''] = name.split('/');
  if (['', '.', '..'].includes(top) || name.includes('\0')) {
    throw YarnException(`The local resource "${key}" must be named by a path inside the working directory`);
  }
  const insideTemporary = top === OWN_NAMES.temporary && name !== top;
  if (Object.values<string>(OWN_NAMES).includes(top) && !insideTemporary) {
    throw YarnException(`The local resource "${key}" can't have that name: the NodeManager uses "${top}"`);
  }
  return name;
}

/** Such a link would be made in the cache, which other containers share. */
function refuseLinkInsideLink(name: string, resources: ReadonlyMap<string, unknown>): void {
  for (let parent = posix.dirname(name); parent !== '.'; parent = posix.dirname(parent)) {
    if (resources.has(parent))
      throw YarnException(`The local resource "${name}" lies inside another, "${parent}"`);
  }
}

function checked(key: string, resource: LocalResource | undefined): RemoteResource {
  if (!resource?.url) throw YarnException(`Null resource URL for local resource ${key}`);
  const { url, type, visibility, timestampMs } = resource;
  if (!type) throw YarnException(`Null resource type for local resource ${key}`);
  if (!visibility) throw YarnException(`Null resource visibility for local resource ${key}`);
  const pattern = type === 'PATTERN' ? entryPattern(key, resource.pattern) : undefined;
  return { url, type, pattern, visibility, timestampMs };
}

function entryPattern(key: string, pattern = '.*'): RegExp {
  try {
    return wholeMatch(pattern);
  } catch (error) {
    throw YarnException(`The pattern of the local resource ${key} is not valid: ${asError(error).message}`);
  }
}
