// Hadoop's paths look like URLs but are never percent-encoded, and `?` and `#` are ordinary characters.

import { posix } from 'node:path';
import { parseAddress } from '../host/address.ts';
import type { Address } from '../host/host.ts';
import { IllegalArgumentException } from '../protocol/exceptions.ts';
import { wrongArgument } from './arguments.ts';

const DEFAULT_NAMENODE_PORT = 8020;

export type PathParts = Readonly<{ scheme?: string; authority?: string; path: string }>;

export function parsePath(text: string): PathParts {
  if (typeof text !== 'string') throw wrongArgument('A path', 'a string', text);
  if (text === '') throw IllegalArgumentException('Can not create a Path from an empty string');
  const [, scheme, authority, path = ''] = /^(?:([^:/]*):)?(?:\/\/(?=.)([^/]*))?(.*)$/s.exec(text) ?? [];
  if (scheme !== undefined && authority === undefined && !path.startsWith('/')) {
    throw IllegalArgumentException(`java.net.URISyntaxException: Relative path in absolute URI: ${text}`);
  }
  return { scheme, authority: authority || undefined, path };
}

/** Absolute, and free of `.`, `..` and needless slashes. */
export function resolvePath(workingDirectory: string, path: string): string {
  return posix.resolve('/', workingDirectory, path);
}

/** `directory` must be resolved. */
export function childPath(directory: string, name: string): string {
  return directory === '/' ? `/${name}` : `${directory}/${name}`;
}

/** True for the directory itself too. Both paths must be resolved. */
export function isWithin(directory: string, path: string): boolean {
  return path === directory || path.startsWith(childPath(directory, ''));
}

/** As Java's Path class prints it: `hdfs://host:8020/a`, but `file:/a`. */
export function qualified({ url }: Readonly<{ url: string }>, path: string): string {
  return url.replace(/\/\/$/, '') + path;
}

export function nameNodeAddress(authority: string): Address {
  return parseAddress(authority.toLowerCase(), DEFAULT_NAMENODE_PORT);
}

/** The order of Java's strings, in which Hadoop sorts paths. */
export function byPath(a: Readonly<{ path: string }>, b: Readonly<{ path: string }>): number {
  return Number(a.path > b.path) - Number(a.path < b.path);
}

/** Whether an inode may be given this path. A trailing slash is allowed. */
export function isValidPath(path: string): boolean {
  return path.startsWith('/') && !/:|\/\/|\/\.\.?(\/|$)/.test(path);
}
