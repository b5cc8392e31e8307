import type { Readable, Writable } from 'node:stream';
import type { Configuration } from '../../../shared/config/configuration.ts';
import type { Host } from '../../../shared/host/host.ts';

/** What one run of `dfs` is given. */
export type Environment = Readonly<{
  host: Host;
  user: string;
  /** The settings that the user named. */
  config: Configuration;
  /** Asked only about a path that names no cluster, so a full URL works while no minidoop is running. */
  defaultClusterConfig(): Promise<Configuration>;
  /** A function, because opening standard input takes time that most commands can save. */
  stdin(): Readable;
  stdout: Writable;
  stderr: Writable;
}>;

/** `dfs`, or one of its siblings. Resolves to the exit code. */
export type Program = (args: readonly string[], environment: Environment) => Promise<number>;
