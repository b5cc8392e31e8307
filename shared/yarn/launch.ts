// What to run in a container, in plain terms, and its translation into YARN's records.
import { parseAddress } from '../host/address.ts';
import { IllegalArgumentException } from '../protocol/exceptions.ts';
import type { ContainerLaunchContext, LocalResource, Url } from '../protocol/yarn/records.ts';
import { type Credentials, emptyCredentials, encodeCredentials } from './credentials.ts';

const NO_PORT = -1;

/** A file that the node copies before the command starts. */
export type ContainerFile = Readonly<{
  /** `hdfs://host:port/path`, or `file:///path` on the node itself. */
  url: string;
  sizeBytes: number;
  /** The container fails if the file has changed since. */
  modifiedMs: number;
  /** `FILE` by default. An `ARCHIVE` is unpacked into a folder. */
  type?: LocalResource['type'];
  /** Which entries of a `PATTERN` jar to unpack, as a Java pattern. */
  pattern?: string;
  /** Who shares the node's copy. `APPLICATION` by default. */
  visibility?: LocalResource['visibility'];
}>;

export type ContainerSpec = Readonly<{
  /** A line of bash, which YARN escapes in no way. `<LOG_DIR>` stands for the container's log folder. */
  command: string;
  /** The shell expands these values too. */
  environment?: Readonly<Record<string, string>>;
  /** By their names in the working directory. */
  files?: Readonly<Record<string, ContainerFile>>;
  /** Reaches the container as the file that HADOOP_TOKEN_FILE_LOCATION names. */
  credentials?: Credentials;
}>;

export function toLaunchContext(spec: ContainerSpec): ContainerLaunchContext {
  const { command, environment = {}, files = {}, credentials = emptyCredentials() } = spec;
  return {
    acls: [],
    commands: [command],
    environment: Object.entries(environment).map(([key, value]) => ({ key, value })),
    localResources: Object.entries(files).map(([key, file]) => ({ key, value: toLocalResource(file) })),
    tokens: encodeCredentials(credentials),
    serviceData: [],
  };
}

function toLocalResource(file: ContainerFile): LocalResource {
  const { url, sizeBytes, modifiedMs, type = 'FILE', pattern, visibility = 'APPLICATION' } = file;
  return { url: parseUrl(url), sizeBytes, timestampMs: Math.floor(modifiedMs), type, pattern, visibility };
}

export function parseUrl(text: string): Url {
  const [, scheme, authority, file] = /^(\w+):\/\/([^/]*)(\/.*)$/s.exec(text) ?? [];
  if (file === undefined) throw IllegalArgumentException(`${text} is not a full hdfs:// or file:// URL`);
  return { scheme, file, ...(authority ? parseAddress(authority, NO_PORT) : { port: NO_PORT }) };
}

export function formatUrl({ scheme, host = '', port, file }: Url): string {
  return scheme === undefined ? file : `${scheme}://${host}${port > 0 ? `:${port}` : ''}${file}`;
}
