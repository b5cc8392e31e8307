import type { Command } from 'commander';
import type { Configuration } from '../../shared/config/configuration.ts';
import {
  type ClusterLocator,
  currentUser,
  findClientConfig,
} from '../../shared/config/edge/client-config.ts';

export type Target = Readonly<{ config: Configuration; user: string }>;

/** The cluster that a command is aimed at, by `--dir` or `--hadoop-conf`, and the user to act as. */
export async function resolveTarget(command: Command): Promise<Target> {
  return { config: await findClientConfig(command.optsWithGlobals<ClusterLocator>()), user: currentUser() };
}
